from celery import shared_task

from identity.jobs import llm_task
from memory.curation import scan


@llm_task
def tend(store_id: int) -> None:
    scan.run(store_id)


@shared_task
def sweep() -> None:
    scan.sweep()
