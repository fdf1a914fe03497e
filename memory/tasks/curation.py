from celery import shared_task

from identity.jobs import owner_task
from memory.curation import survey


@owner_task
def tend(store_id: int) -> None:
    survey.tend(store_id)


@shared_task
def sweep() -> None:
    survey.sweep()
