from celery import shared_task

from identity.webhooks import deliveries


@shared_task
def sweep() -> None:
    deliveries.sweep()
