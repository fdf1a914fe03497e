"""Celery tasks that finish or undo interrupted imports."""

from celery import shared_task

from identity.jobs import owner_task
from transfer.importers import recovery


@owner_task
def recover(import_id: int) -> None:
    recovery.recover(import_id)


@shared_task
def sweep() -> None:
    recovery.sweep()
