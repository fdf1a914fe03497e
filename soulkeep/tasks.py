from celery import shared_task

from soulkeep import pulse


@shared_task
def record_pulse() -> None:
    pulse.record()
