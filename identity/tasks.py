from celery import shared_task

from identity.jobs import log_failure, model_task
from identity.opinions import reading
from identity.webhooks import deliveries


@shared_task
def sweep() -> None:
    with log_failure("the opinions"):
        reading.sweep()
    deliveries.sweep()


@model_task
def give_opinion(opinion_id: int) -> None:
    reading.run(opinion_id)
