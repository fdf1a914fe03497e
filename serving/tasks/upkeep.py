from celery import shared_task
from django.core.management import call_command

from api.rest import idempotency
from identity import jobs
from identity.accounts import accounts
from transfer.importers import recovery, storage


@shared_task(name="serving.tasks.clear_expired")
def clear_expired() -> None:
    with jobs.log_failure("the receipts"):
        idempotency.clear_expired()
    with jobs.log_failure("the one-time links"):
        accounts.clear_expired_links()
    with jobs.log_failure("the uploads"):
        storage.sweep()
    with jobs.log_failure("the notices of imports"):
        recovery.clear_old_notices()
    call_command("clearsessions")
