from celery import shared_task

from identity.jobs import llm_task
from serving.background import worker


@llm_task
def run(run_id: int) -> None:
    worker.attempt(run_id)


@shared_task
def sweep() -> None:
    worker.sweep()
