from celery import shared_task

from identity.jobs import model_task
from memory.relationship import drafting, facets


@model_task
def draft(facet_id: int) -> None:
    drafting.run(facet_id)


@shared_task
def sweep() -> None:
    facets.sweep()
