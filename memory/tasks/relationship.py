from celery import shared_task

from identity.jobs import llm_task
from memory.relationship import llm_drafting, schedule


@llm_task
def draft(facet_id: int) -> None:
    llm_drafting.run(facet_id)


@shared_task
def sweep() -> None:
    schedule.sweep()
