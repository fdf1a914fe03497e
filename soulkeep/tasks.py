from celery import shared_task

from serving import erasure_cleanup
from soulkeep import pulse


@shared_task
def record_pulse() -> None:
    pulse.record()
    # As a job of its own, so that a long rewrite does not stop the pulse.
    if erasure_cleanup.is_due():
        finish_erasures.delay()


@shared_task
def finish_erasures() -> None:
    erasure_cleanup.run_due()
