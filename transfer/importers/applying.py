"""Apply an import plan, in short transactions. `recovery` handles an import that is interrupted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from django.db import transaction
from django.utils import timezone

from identity import drift, jobs, limits, masking
from identity.actors import Actor
from identity.errors import Conflict, Refusal
from identity.files import files, goals_file, paths, revisions, roles
from identity.models import Goal, Observation, Proposal, SelfFile, Soul
from identity.proposals import proposals
from identity.souls import souls
from identity.transactions import lock_soul
from memory.memories import memories
from memory.models import Reminder, Session
from serving.models import Import
from textlib import digests
from transfer.importers import attempts, disk_lists, erased, recovery, remembering, secrets, storage
from transfer.importers.attempts import Attempt, TakenOver, split_batches
from transfer.importers.disk_lists import DiskList
from transfer.importers.plans import MEMORIES, SETTINGS, File, Note, Plan, make_printable
from transfer.vault import baselines as vault_baselines

UNCHANGED = "The soul has this already, or it is already proposed."
BATCH_CHARS = 256 * limits.KIB


@dataclass
class Outcome:
    """What a plan writes, proposes and skips for one owner, in a new soul or an existing one."""

    plan: Plan
    self_space: bool
    written: list[File] = field(default_factory=list)
    proposed: list[File] = field(default_factory=list)
    notes: DiskList[Note] = field(default_factory=DiskList)
    imported: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    masked: int = 0


def preview(actor: Actor, plan: Plan, soul: Soul | None = None) -> Outcome:
    """Return what `create` would do, or `merge` if a soul is given, without changing anything."""
    actor.require_person()
    erased.leave_out(actor.user, plan)
    outcome = Outcome(plan, soul.self_space if soul else plan.self_space, warnings=list(plan.warnings))
    if soul:
        actor.require_owner(soul)
        unchanged = _classify_for_soul(actor, soul, outcome)
    else:
        unchanged = set()
        _classify_for_new_soul(actor, outcome)
        outcome.notes = plan.notes
    outcome.masked = secrets.count(outcome.proposed, outcome.notes)
    if not soul:
        outcome.masked += secrets.count_for_new_soul(plan, outcome.written)
    outcome.skipped = dict(plan.skipped)
    for source, destinations in sorted(plan.imported.items()):
        changed = [path for path in dict.fromkeys(destinations) if path not in unchanged]
        if changed:
            outcome.imported[source] = [
                paths.get_display_path(paths.get_stored_path(p), outcome.self_space) for p in changed
            ]
        else:
            outcome.skipped[source] = UNCHANGED
    outcome.skipped = dict(sorted(outcome.skipped.items()))

    waiting = soul.proposals.filter(status__in=Proposal.OPEN).count() if soul else 0
    if outcome.proposed and waiting + len(outcome.proposed) > limits.MAX_PENDING_PROPOSALS:
        raise Conflict(
            f"This import needs {len(outcome.proposed):,} proposals, and a soul may have "
            f"{limits.MAX_PENDING_PROPOSALS} pending. Import fewer files at a time, or import as a new soul.",
            code="too_many_proposals",
        )
    return outcome


def _classify_for_new_soul(actor: Actor, outcome: Outcome) -> None:
    layer = SelfFile.objects.filter(owner=actor.user, soul=None).select_related("head")
    shared = {file.key: file for file in layer}
    is_first = not souls.list_souls(actor).exists()
    for key, file in outcome.plan.files.items():
        if not paths.is_shared(key) or (is_first and key not in shared):
            outcome.written.append(file)
        elif key not in shared or not shared[key].live_revision or shared[key].content != file.text:
            outcome.proposed.append(file)
            outcome.warnings.append(f"{file.path} would change all of your souls, so it is only proposed.")


def _classify_for_soul(actor: Actor, soul: Soul, outcome: Outcome) -> set[str]:
    """List every changed file as proposed. Return the destinations where nothing would change."""
    plan, unchanged = outcome.plan, {SETTINGS}
    if plan.observations or plan.reminders or plan.sessions or plan.baselines:
        outcome.warnings.append(
            "An export's confirmed versions, core-value marks, observations, reminders and conversations "
            "go only into a new soul."
        )
    in_use = revisions.list_all_files(soul).filter(archived_at=None)
    held = chain(
        in_use.values_list("key", "head__content").iterator(20),
        soul.proposals.filter(status__in=Proposal.OPEN).values_list("key", "content").iterator(20),
    )
    known = {(key, digests.hash_text(text or "")) for key, text in held}

    def is_known(key: str, text: str) -> bool:
        return (key, digests.hash_text(text)) in known

    for key, file in {**plan.files, paths.GOALS: _build_goals_file(soul, plan)}.items():
        text = file.text
        if is_known(key, text) or is_known(key, masking.mask_copy(soul, text)):
            unchanged.add(file.path)
        else:
            outcome.proposed.append(file)
    outcome.notes = DiskList(remembering.select_new(actor, soul, plan.notes))
    return unchanged if outcome.notes else unchanged | {MEMORIES}


def _build_goals_file(soul: Soul, plan: Plan) -> File:
    view = revisions.get_or_build_file(soul, paths.GOALS).content
    titles = set(soul.goals.values_list("title", flat=True))
    added = [
        entry
        for entry in plan.goals
        if titles.isdisjoint({entry.title, masking.mask_copy(soul, entry.title)})
    ]
    return replace(
        plan.goals_file, content=goals_file.format_entries(goals_file.parse(view) + added) if added else view
    )


def create(actor: Actor, plan: Plan, name: str) -> tuple[Soul, Outcome]:
    """Import as a new soul, which is hidden until the last transaction and deleted if that never commits."""
    row, outcome = _prepare(actor, plan, None)
    with transaction.atomic():
        soul = souls.create(actor, name, {}, self_space=plan.self_space, importing=True)
        soul.evolution, soul.first_meeting = plan.evolution, plan.first_meeting
        soul.save(update_fields=["evolution", "first_meeting"])
        attempt = _start(actor, row, soul)
    try:
        _write_all(actor, attempt, plan, outcome.written, shared=False)
        _add_working_memory(attempt, plan)
        remembering.store(actor, attempt, outcome.notes)
        secrets.mask_goals(soul, plan)
        with attempt.step():
            _complete(actor, attempt, outcome)
    except BaseException:
        with jobs.log_failure("import", row.pk):
            attempt.release()
            recovery.recover(row.pk)
        raise
    return soul, outcome


def _complete(actor: Actor, attempt: Attempt[Import], outcome: Outcome) -> None:
    """Make the changes that other souls or people can see, and that deleting the soul would not undo."""
    soul, plan = attempt.soul, outcome.plan
    # The owner may have made another soul since the preview, and then shared files need a proposal.
    latest = Outcome(plan, plan.self_space)
    _classify_for_new_soul(actor, latest)
    outcome.written, outcome.proposed = latest.written, latest.proposed
    outcome.warnings += [warning for warning in latest.warnings if warning not in outcome.warnings]
    _write_all(actor, attempt, plan, outcome.written, shared=True)
    if plan.baselines:
        vault_baselines.store_baselines(soul, plan.baselines, plan.files)
    else:
        drift.create_first_baseline(soul)
    vault_baselines.store_marks(soul, plan.marks)
    _add_goals(actor, soul, plan)
    if plan.seed:
        soul.seeds.create(owner=actor.user, **plan.seed)
    souls.finish_import(actor, soul)
    for file in outcome.proposed:
        _propose(actor, soul, _mask_proposed(soul, file))
    attempt.delete()


def merge(actor: Actor, plan: Plan, soul: Soul) -> Outcome:
    """Add the memories, and propose everything else.

    The first transaction makes all the proposals. From then on, a sweep can add the memories that are left.
    """
    actor.require_owner(soul)
    row, outcome = _prepare(actor, plan, soul)
    masked = (_mask_proposed(soul, file) for file in outcome.proposed if file.path != paths.GOALS)
    proposed = [replace(file, content=plan.store_text(file.text)) for file in masked]
    with storage.create(row.owner_id, row.key.hex, storage.Kind.NOTES) as saved:
        disk_lists.save(outcome.notes, saved)
    try:
        with lock_soul(soul):
            if len(proposed) < len(outcome.proposed):
                # The goals may have changed since the preview.
                proposed.append(_mask_proposed(soul, _build_goals_file(soul, plan)))
            for file in proposed:
                _propose(actor, soul, file)
            attempt = _start(actor, row, soul)
    except Exception:
        recovery.locate_notes(row).unlink(missing_ok=True)
        raise
    _remember_into_soul(actor, attempt, outcome.notes)
    return outcome


def _remember_into_soul(actor: Actor, attempt: Attempt[Import], notes: DiskList[Note]) -> None:
    try:
        remembering.store(actor, attempt, notes)
    except TakenOver:
        raise
    except Refusal as refusal:
        recovery.end(attempt, Import.State.STOPPED)
        raise Conflict(f"{refusal.message} {recovery.describe(attempt.row)}", code=refusal.code) from refusal
    except BaseException:
        attempt.release()
        raise
    attempt.delete()
    recovery.locate_notes(attempt.row).unlink(missing_ok=True)


def _prepare(actor: Actor, plan: Plan, soul: Soul | None) -> tuple[Import, Outcome]:
    """Return the import's unsaved row and its outcome."""
    notices = recovery.recover_all(actor)
    # Date the row before the preview, so that text erased after the preview is left out of the import too.
    row = Import(owner=actor.user, creates_soul=soul is None, created_at=timezone.now())
    outcome = preview(actor, plan, soul)
    for note in outcome.notes:
        limits.validate_text(note.text, "A memory", memories.MAX_TEXT_BYTES)
    outcome.warnings += notices
    row.total = len(outcome.notes)
    return row, outcome


def _start(actor: Actor, row: Import, soul: Soul) -> Attempt[Import]:
    recovery.clear_notices(actor)
    row.soul, row.name = soul, soul.name
    row.held_until = timezone.now() + attempts.LEASE_TIME
    row.save()
    return Attempt(row, soul)


def _write_all(
    actor: Actor, attempt: Attempt[Import], plan: Plan, written: list[File], *, shared: bool
) -> None:
    """Write the soul's own files, or with `shared` those of the shared layer."""
    soul = attempt.soul
    started = vault_baselines.write_affirmed_texts(actor, attempt, plan, written, shared=shared)
    masked = (secrets.mask_file(soul, plan, file) for file in written if paths.is_shared(file.path) == shared)
    for batch in split_batches(masked, lambda file: len(file.text), BATCH_CHARS):
        with attempt.step():
            _write_batch(actor, soul, batch, started)


def _write_batch(actor: Actor, soul: Soul, batch: Iterable[File], started: set[str]) -> None:
    """Write a batch of files. `started` holds the keys of those that have revisions already."""
    texts: list[revisions.NewRevision] = []
    for planned in batch:
        file = revisions.build_file(soul, planned.path)
        if file.key in started and not planned.unreviewed and _has_planned_text(soul, planned):
            continue
        if file.key in started or file.soul is None or file.role in (roles.GOALS, roles.DERIVATION):
            _write(actor, soul, planned)
        else:
            texts += _build_revisions(file, planned)
    revisions.append_initial(actor, soul, texts)
    for text in texts:
        # A file and its revision point at each other, which would keep the text until a garbage collection.
        text.file.head = text.file.reviewed = None


def _has_planned_text(soul: Soul, planned: File) -> bool:
    return revisions.get_or_build_file(soul, planned.path).content == planned.text


def _write(actor: Actor, soul: Soul, planned: File) -> None:
    """Write one file outside the bulk insert, because it may exist already or other data depends on it."""
    for file, content, note, unreviewed in _build_revisions(
        revisions.get_or_build_file(soul, planned.path), planned
    ):
        if file.role is roles.DERIVATION:
            files.store(actor, soul, file, content, note=note)
        else:
            revisions.append(actor, soul, file, content, note=note, unreviewed=unreviewed)


def _build_revisions(file: SelfFile, planned: File) -> Iterator[revisions.NewRevision]:
    file.locked, note = planned.locked, f"imported from {make_printable(planned.source)}"
    if planned.unreviewed and planned.reviewed_text is not None:
        yield revisions.NewRevision(file, planned.reviewed_text, note)
    yield revisions.NewRevision(file, planned.text, note, planned.unreviewed)


def _add_goals(actor: Actor, soul: Soul, plan: Plan) -> None:
    Goal.objects.bulk_create(
        Goal(owner=actor.user, soul=soul, position=position, **vars(entry))
        for position, entry in enumerate(plan.goals, start=1)
    )
    if plan.goals or plan.goals_file.source:
        _write(actor, soul, replace(plan.goals_file, content=goals_file.render(soul)))


def _add_working_memory(attempt: Attempt[Import], plan: Plan) -> None:
    tables: dict[Any, Iterable[dict[str, Any]]] = {
        Observation: plan.observations,
        Reminder: plan.reminders,
        Session: (row | {"closed_at": row["active_at"]} for row in plan.sessions),
    }
    own = {"owner_id": attempt.soul.owner_id, "soul": attempt.soul}
    for model, rows in tables.items():
        for batch in split_batches(rows):
            with attempt.step():
                model.objects.bulk_create(model(**own, **row) for row in batch)


def _mask_proposed(soul: Soul, file: File) -> File:
    stored = revisions.get_or_build_file(soul, file.path)
    if stored.protected:
        return file
    return replace(file, content=masking.mask(soul, file.text, replacing=stored.content))


def _propose(actor: Actor, soul: Soul, file: File) -> None:
    reason = f"Imported from {make_printable(file.source)}."
    if file.unreviewed:
        reason += " An agent wrote this, and no person has reviewed it."
    proposals.propose(
        actor, soul, file.path, file.text, revisions.get_or_build_file(soul, file.path).live_revision, reason
    )
