"""Celery tasks that import histories, and finish or undo interrupted imports."""

from celery import shared_task

from identity.jobs import owner_task
from transfer.history import history_imports
from transfer.importers import recovery


@owner_task
def recover(import_id: int) -> None:
    recovery.recover(import_id)


@owner_task
def advance_history(import_id: int) -> None:
    history_imports.advance(import_id)


@shared_task
def sweep() -> None:
    recovery.sweep()
    history_imports.sweep()
