"""Recover an interrupted import: undo one that creates a soul, and finish one into an existing soul."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from identity import jobs, scope
from identity.actors import Actor
from identity.errors import Refusal
from identity.models import AuditEntry, Baseline, Observation, Secret, SelfFile, Soul
from identity.transactions import lock_owner
from memory.models import Entity, Memory, Reminder, Session
from serving.models import Import
from transfer.importers import attempts, disk_lists, remembering, storage
from transfer.importers.attempts import LEASE, LEASE_TIME, Attempt, TakenOver

State = Import.State
MAX_ATTEMPTS = 10
NOTICE_LIFETIME = timedelta(days=30)
# The tables that an import can make large. Baselines come first, since they refer to revisions.
_LARGE_TABLES: tuple[Any, ...] = (
    Baseline,
    Memory,
    Entity,
    SelfFile,
    Observation,
    Reminder,
    Session,
    Secret,
    AuditEntry,
)


def locate_notes(row: Import) -> Path:
    return storage.locate(row.owner_id, row.key.hex, storage.Kind.NOTES)


def sweep() -> None:
    with scope.all_owners():
        abandoned = list(_list_abandoned().values_list("owner_id", "pk"))
    for owner_id, pk in abandoned:
        jobs.enqueue("transfer.tasks.recover", owner_id, pk)


def clear_old_notices() -> None:
    with scope.all_owners():
        _list_ended().filter(held_until__lt=timezone.now() - NOTICE_LIFETIME).delete()


def recover_all(actor: Actor) -> list[str]:
    """Recover the owner's imports now, since no worker may be running. Return the notices to show."""
    actor.require_person()
    for pk in list(_list_abandoned().values_list("pk", flat=True)):
        with jobs.log_failure("import", pk):
            recover(pk)
    return describe_all(actor)


def clear_notices(actor: Actor) -> None:
    _list_ended().filter(owner=actor.user).delete()


def _list_abandoned() -> QuerySet[Import]:
    return LEASE.filter_expired(Import.objects.filter(state__in=Import.OPEN))


def _list_ended() -> QuerySet[Import]:
    return Import.objects.exclude(state__in=Import.OPEN)


def recover(import_id: int) -> None:
    """Claim an abandoned import, and undo or finish it. If this fails too, a later sweep tries again."""
    row = _list_abandoned().filter(pk=import_id).select_related("owner", "soul__owner").first()
    if row is None or row.soul is None:
        return
    unchanged = Import.objects.filter(pk=row.pk, attempt=row.attempt, state__in=Import.OPEN)
    if not LEASE.claim(unchanged, LEASE_TIME, attempt=row.attempt + 1):
        return
    row.attempt += 1
    attempt = Attempt(row, row.soul)
    if row.creates_soul:
        undo(attempt)
    else:
        _finish(attempt)


def undo(attempt: Attempt[Import]) -> None:
    soul = attempt.soul
    attempt.update(state=State.UNDOING)
    with attempt.step():
        # Background jobs leave an archived soul alone.
        soul.archived_at = timezone.now()
        soul.save(update_fields=["archived_at"])
    for model in _LARGE_TABLES:
        rows = model._base_manager.filter(soul=soul)
        while ids := list(rows.order_by().values_list("pk", flat=True)[: attempts.BATCH_ROWS]):
            with attempt.step():
                model._base_manager.filter(pk__in=ids).delete()
    with transaction.atomic():
        lock_owner(soul)
        attempt.update(state=State.UNDONE)
        Soul.objects.filter(pk=soul.pk).delete()


def _finish(attempt: Attempt[Import]) -> None:
    row = attempt.row
    if row.attempt > MAX_ATTEMPTS:
        return end(attempt, State.STOPPED)
    try:
        with locate_notes(row).open("rb") as file:
            notes = disk_lists.DiskList(disk_lists.load(file, row.total))
    except FileNotFoundError:
        # The database was restored from a backup, or the file is on another machine.
        return end(attempt, State.STOPPED)
    try:
        remembering.store(Actor(row.owner), attempt, notes)
    except TakenOver:
        return None
    except Refusal:
        return end(attempt, State.STOPPED)
    return end(attempt, State.FINISHED)


def end(attempt: Attempt[Import], state: Import.State) -> None:
    attempt.update(state=state)
    locate_notes(attempt.row).unlink(missing_ok=True)


def describe_all(actor: Actor) -> list[str]:
    actor.require_person()
    return [describe(row) for row in Import.objects.filter(owner=actor.user).order_by("pk")]


def describe(row: Import) -> str:
    what = f"The import {'of' if row.creates_soul else 'into'} {row.name}"
    progress = f"{row.stored:,} of {row.total:,} memories"
    if row.state == State.RUNNING and not LEASE.has_expired(row):
        return f"{what} is not finished yet. It has stored {progress}."
    if row.state == State.UNDONE:
        return f"{what} was interrupted, and is undone. No soul was created: import it again."
    if row.creates_soul:
        return f"{what} was interrupted, and is being undone. No soul was created: import it again."
    if row.state == State.FINISHED:
        return f"{what} was interrupted, and has since been finished."
    if row.state == State.STOPPED:
        return f"{what} stopped after {progress}. Import the same files again to add the rest."
    return f"{what} was interrupted after {progress}. The rest are added in the background."
