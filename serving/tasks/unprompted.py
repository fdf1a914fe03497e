from celery import shared_task

from identity.jobs import model_task
from serving.unprompted import working


@model_task
def run(run_id: int) -> None:
    working.attempt(run_id)


@shared_task
def sweep() -> None:
    working.sweep()
