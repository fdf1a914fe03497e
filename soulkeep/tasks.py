"""Periodic tasks for the whole installation: worker liveness, erasure and expired rows."""

from celery import shared_task
from django.core.management import call_command

from api.oauth import grants
from api.rest import idempotency
from identity import jobs
from identity.accounts import accounts
from soulkeep.backups import erasure_cleanup
from soulkeep.jobs import liveness
from transfer.importers import recovery, storage


@shared_task
def record_pulse() -> None:
    liveness.record()
    # Queue a separate job, so that a long rewrite does not make the worker look dead.
    if erasure_cleanup.is_due():
        finish_erasures.delay()


@shared_task
def finish_erasures() -> None:
    erasure_cleanup.run_due()


@shared_task(name="serving.tasks.clear_expired")
def clear_expired() -> None:
    with jobs.log_failure("the receipts"):
        idempotency.clear_expired()
    with jobs.log_failure("the one-time links"):
        accounts.clear_expired_links()
    with jobs.log_failure("the OAuth grants"):
        grants.clear_expired()
    with jobs.log_failure("the uploads"):
        storage.sweep()
    with jobs.log_failure("the notices of imports"):
        recovery.clear_old_notices()
    call_command("clearsessions")
