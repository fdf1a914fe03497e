from celery import shared_task

from identity.jobs import owner_task
from identity.opinions import reading
from identity.webhooks import deliveries


@shared_task
def sweep() -> None:
    deliveries.sweep()
    reading.sweep()


@owner_task
def give_opinion(opinion_id: int) -> None:
    reading.run(opinion_id)
