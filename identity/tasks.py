"""Celery tasks for second opinions and webhook deliveries."""

from celery import shared_task

from identity.jobs import llm_task, log_failure
from identity.proposals.second_opinion import worker
from identity.webhooks import deliveries


@shared_task
def sweep() -> None:
    with log_failure("the opinions"):
        worker.sweep()
    deliveries.sweep()


@llm_task
def give_opinion(opinion_id: int) -> None:
    worker.run(opinion_id)
