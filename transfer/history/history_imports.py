"""The steps of importing a history: read it, preview it, store it, and remove it again.

The worker does the slow steps of an upload, and the command does its own. Whichever does holds the row's
lease, so a sweep has the worker go on with a step whose process died.
"""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.core.files import File
from django.db import DatabaseError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from identity import jobs, scope
from identity.actors import Actor
from identity.errors import Archived, Conflict, Invalid, NotFound, Refusal
from identity.models import AuditEntry, Soul
from identity.transactions import lock_soul, record
from inference.llm import routes
from inference.models import Route
from memory.models import HistoryImport
from transfer.history import removing, sources, staging, storing
from transfer.history.conversations import Item
from transfer.importers import storage
from transfer.importers.attempts import LEASE, LEASE_TIME, Attempt, TakenOver
from transfer.importers.recovery import MAX_ATTEMPTS

TASK = "transfer.tasks.advance_history"
PREVIEW_LIFETIME = timedelta(days=1)
PROGRESS_SECONDS = 1.0
SILENCE = timedelta(seconds=10)
"""A process renews its lease far more often than this, so after so long a command takes its import over."""

State = HistoryImport.State
Report = Callable[[HistoryImport], None]


def _ignore_progress(row: HistoryImport) -> None:
    return None


def list_imports(actor: Actor, soul: Soul) -> QuerySet[HistoryImport]:
    actor.require_owner(soul)
    return soul.history_imports.order_by("-pk")


def get(actor: Actor, soul: Soul, import_id: int) -> HistoryImport:
    row = list_imports(actor, soul).filter(pk=import_id).first()
    if row is None:
        raise NotFound(f"There is no import {import_id}. It was removed, or its preview has expired.")
    return row


def has_model() -> bool:
    return routes.find(Route.Name.BATCH) is not None


def is_history(path: Path) -> bool:
    with storage.convert_disk_errors():
        return sources.is_history(path, storage.create_folder())


def holds_history(actor: Actor, uploaded: Sequence[File]) -> bool:
    """Tell whether files that were uploaded as an agent's are a history instead."""
    actor.require_person()
    row = HistoryImport(owner=actor.user)
    try:
        staging.save_uploads(row, uploaded)
        return sources.is_history(staging.locate_uploads(row), staging.locate(row))
    finally:
        staging.delete(row)


def upload(actor: Actor, soul: Soul, uploaded: Sequence[File]) -> HistoryImport:
    """Keep the files for the worker to read, in place of any of the soul's that wait in a preview."""
    row = _build_row(actor, soul)
    for earlier in soul.history_imports.filter(state=State.PREVIEW):
        _discard_preview(earlier)
    try:
        staging.save_uploads(row, uploaded)
        row.save()
    except BaseException:
        staging.delete(row)
        raise
    jobs.enqueue(TASK, row.owner_id, row.pk)
    return row


@contextmanager
def previewing(
    actor: Actor, soul: Soul, path: Path, name_project: staging.NameProject, report: Report
) -> Iterator[HistoryImport]:
    """Read a history in this process. Its preview is discarded, unless the block starts the import."""
    row = _build_row(actor, soul)
    row.held_until = timezone.now() + LEASE_TIME
    row.save()
    try:
        _read(Attempt(row, soul), path, name_project, report)
        yield row
    finally:
        if HistoryImport.objects.filter(pk=row.pk, state__in=[State.READING, State.PREVIEW]).delete()[0]:
            staging.delete(row)


def _build_row(actor: Actor, soul: Soul) -> HistoryImport:
    """Build an unsaved import, which leaves out what the last one did."""
    last = list_imports(actor, soul).filter(state__in=[State.RUNNING, State.DONE, State.STOPPED]).first()
    if soul.archived_at:
        raise Archived(soul.name)
    return HistoryImport(owner_id=soul.owner_id, soul=soul, left_out=last.left_out if last else [])


def choose(actor: Actor, row: HistoryImport, leave_out: Collection[str], include: Collection[str]) -> None:
    """Change which entries of a preview are left out, by their keys."""
    with _locking_preview(actor, row):
        row.left_out = sorted((set(row.left_out) - set(include)) | set(leave_out))
        row.save(update_fields=["left_out"])


def start(
    actor: Actor, row: HistoryImport, *, uses_model: bool = False, report: Report | None = None
) -> None:
    """Import what a preview shows. With `report` this process does it, and otherwise the worker."""
    if uses_model and not has_model():
        raise Invalid(
            "No language model is set up to read conversations. An admin can add one for background work."
        )
    keys = {entry.key for entry in staging.load_listing(row).entries}
    with _locking_preview(actor, row):
        row.uses_model = uses_model
        record(actor, row.soul, AuditEntry.Verb.IMPORT_STARTED, row.title)
        _begin(row, State.RUNNING, len(keys - set(row.left_out)), in_worker=report is None)
    if report:
        _run(Attempt(row, row.soul), report)


def remove(actor: Actor, row: HistoryImport, report: Report | None = None) -> None:
    """Stop an import, and remove all that it added. With `report` this process does it."""
    with lock_soul(row.soul, even_if_archived=True):
        current = get(actor, row.soul, row.pk)
        if current.is_started and current.state != State.UNDOING:
            record(actor, row.soul, AuditEntry.Verb.IMPORT_REMOVED, current.title)
        total = row.messages.count() + row.facts(manager="with_hidden").count()
        _begin(row, State.UNDOING, total, in_worker=report is None)
    staging.delete(row)
    if report or not total:
        _run(Attempt(row, row.soul), report or _ignore_progress)


@contextmanager
def _locking_preview(actor: Actor, row: HistoryImport) -> Iterator[None]:
    with lock_soul(row.soul):
        current = get(actor, row.soul, row.pk)
        if current.state != State.PREVIEW:
            raise Conflict("This import has been started already.")
        row.left_out = current.left_out
        yield


def _begin(row: HistoryImport, state: HistoryImport.State, total: int, *, in_worker: bool) -> None:
    """Enter a state under a new attempt, which stops any process that is still at the last."""
    HistoryImport.objects.filter(pk=row.pk).update(
        state=state,
        uses_model=row.uses_model,
        done=0,
        total=total,
        error="",
        failures=0,
        attempt=F("attempt") + 1,
        held_until=timezone.now() + (timedelta(0) if in_worker else LEASE_TIME),
    )
    row.refresh_from_db()
    if in_worker:
        jobs.enqueue(TASK, row.owner_id, row.pk)


def sweep() -> None:
    with scope.all_owners():
        for owner_id, pk in list(_list_waiting().values_list("owner_id", "pk")):
            jobs.enqueue(TASK, owner_id, pk)
        expired = timezone.now() - PREVIEW_LIFETIME
        for row in HistoryImport.objects.filter(state=State.PREVIEW, held_until__lt=expired):
            with jobs.log_failure("import", row.pk):
                _discard_preview(row)


def _discard_preview(row: HistoryImport) -> None:
    with transaction.atomic():
        unstarted = HistoryImport.objects.select_for_update().filter(pk=row.pk, state=State.PREVIEW).first()
        if unstarted:
            unstarted.delete()
    if unstarted:
        staging.delete(row)


def _list_waiting() -> QuerySet[HistoryImport]:
    return LEASE.filter_expired(HistoryImport.objects.filter(state__in=HistoryImport.OPEN))


def finish_earlier(actor: Actor, soul: Soul, report: Report) -> list[HistoryImport]:
    """Wait for the soul's unfinished imports, and go on with any that has stalled. Return those that ran.

    Otherwise a command that is run again after a kill would store the rest as a second import.
    """
    unfinished = list_imports(actor, soul).filter(state__in=HistoryImport.OPEN)
    running = list(unfinished.filter(state=State.RUNNING).values_list("pk", flat=True))
    while row := unfinished.last():
        stalled = unfinished.filter(pk=row.pk, held_until__lte=timezone.now() + LEASE_TIME - SILENCE)
        if not LEASE.hold(stalled, timedelta(0)):
            report(row)
            time.sleep(PROGRESS_SECONDS)
        elif row.state == State.READING and not staging.locate_uploads(row).exists():
            # Its command was killed before it had stored anything.
            unfinished.filter(pk=row.pk).delete()
            staging.delete(row)
        else:
            advance(row.pk, report)
    return list(soul.history_imports.filter(pk__in=running).order_by("pk"))


def advance(import_id: int, report: Report = _ignore_progress) -> None:
    """Claim an import that no process is working on, and do its present step."""
    row = _list_waiting().filter(pk=import_id).select_related("soul__owner").first()
    if row is None:
        return
    unchanged = HistoryImport.objects.filter(pk=row.pk, attempt=row.attempt, state=row.state)
    row.attempt, row.failures = row.attempt + 1, row.failures + 1
    if LEASE.claim(unchanged, LEASE_TIME, attempt=row.attempt, failures=row.failures):
        # The row says why it stopped.
        with suppress(Refusal):
            _run(Attempt(row, row.soul), report)


def _run(attempt: Attempt[HistoryImport], report: Report) -> None:
    try:
        _do_step(attempt, report)
    except TakenOver:
        raise
    except Refusal as refusal:
        attempt.update(state=State.STOPPED, error=refusal.message)
        raise
    except BaseException:
        attempt.release()
        raise
    finally:
        # Read the row again, since another attempt may need the files, or may have removed it.
        needing = [State.READING, State.PREVIEW, State.RUNNING]
        with suppress(DatabaseError):
            if not HistoryImport.objects.filter(pk=attempt.row.pk, state__in=needing).exists():
                staging.delete(attempt.row)


def _do_step(attempt: Attempt[HistoryImport], report: Report) -> None:
    row = attempt.row
    if row.failures > MAX_ATTEMPTS:
        raise Conflict("It failed again and again. The server's log has the cause.")
    if row.state == State.UNDOING:
        removing.remove(attempt, report)
    elif row.state == State.RUNNING:
        storing.store(attempt, report)
        attempt.update(state=State.DONE)
    elif staging.locate_uploads(row).exists():
        _read(attempt, staging.locate_uploads(row), staging.get_project_as_written, report)
        storage.delete(staging.locate_uploads(row))
    else:
        raise NotFound("It was interrupted while its files were being read. Import them again.")


def _read(
    attempt: Attempt[HistoryImport], path: Path, name_project: staging.NameProject, report: Report
) -> None:
    row, due_at = attempt.row, 0.0

    def save_progress(done: int, total: int) -> None:
        nonlocal due_at
        row.done, row.total = done, total
        if time.monotonic() >= due_at:
            attempt.update(done=done, total=total, held_until=timezone.now() + LEASE_TIME)
            report(row)
            due_at = time.monotonic() + PROGRESS_SECONDS

    def read_items() -> Iterator[Item]:
        for item in sources.read(path, scratch=staging.locate(row), on_progress=save_progress):
            yield item
            save_progress(row.done, row.total)

    listing = staging.stage(row, read_items(), name_project)
    attempt.update(
        state=State.PREVIEW,
        sources=", ".join(listing.sources),
        skipped_count=len(listing.skipped),
        held_until=timezone.now(),
    )
