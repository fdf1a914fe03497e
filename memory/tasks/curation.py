from celery import shared_task

from identity.jobs import model_task
from memory.curation import survey


@model_task
def tend(store_id: int) -> None:
    survey.tend(store_id)


@shared_task
def sweep() -> None:
    survey.sweep()
