from celery import shared_task

from identity.jobs import llm_task
from presets.wizard import tailoring


@llm_task
def tailor(tailoring_id: int) -> None:
    tailoring.run(tailoring_id)


@shared_task
def sweep() -> None:
    tailoring.sweep()
