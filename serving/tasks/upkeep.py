from celery import shared_task
from django.core.management import call_command

from identity import accounts
from serving.api import idempotency
from serving.imports import uploads


@shared_task(name="serving.tasks.clear_expired")
def clear_expired() -> None:
    idempotency.clear_expired()
    accounts.clear_expired_links()
    uploads.sweep()
    call_command("clearsessions")
