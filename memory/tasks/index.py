from celery import shared_task

from identity.jobs import owner_task
from memory.search import embedding


@owner_task
def embed(soul_id: int) -> None:
    embedding.run(soul_id)


@shared_task
def sweep() -> None:
    embedding.sweep()
