from celery import shared_task

from identity.jobs import model_task
from presets.wizard import tailoring


@model_task
def tailor(tailoring_id: int) -> None:
    tailoring.run(tailoring_id)


@shared_task
def sweep() -> None:
    tailoring.sweep()
