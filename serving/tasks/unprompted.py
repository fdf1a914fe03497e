from celery import shared_task

from identity.jobs import owner_task
from serving.unprompted import working


@owner_task
def run(run_id: int) -> None:
    working.attempt(run_id)


@shared_task
def sweep() -> None:
    working.sweep()
