from celery import shared_task

from identity.jobs import model_task
from memory.curation import scan


@model_task
def tend(store_id: int) -> None:
    scan.tend(store_id)


@shared_task
def sweep() -> None:
    scan.sweep()
