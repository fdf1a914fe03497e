"""Carrying out a plan, all of it or none."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from identity import baselines, files, goal_view, limits, masking, paths, proposals, revisions, roles, souls
from identity.actors import Actor
from identity.changes import changing
from identity.errors import Conflict
from identity.models import Goal, Observation, Proposal, SelfFile, Soul
from memory import memories
from memory.models import Link, Memory, Reminder, Session
from serving.imports import erased, secrets
from serving.imports.plans import MEMORIES, SETTINGS, File, Note, Plan, printable
from serving.vault import baselines as vault_baselines

UNCHANGED = "The soul has this already, or it is already proposed."
# A statement holds copies of all that it stores.
BATCH_TEXTS, BATCH_CHARS = 500, 2 * limits.MIB


@dataclass
class Outcome:
    """A plan as it falls out for one owner, and for one soul if it goes into one."""

    plan: Plan
    self_space: bool
    written: list[File] = field(default_factory=list)
    proposed: list[File] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    imported: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    masked: int = 0


def preview(actor: Actor, plan: Plan, soul: Soul | None = None) -> Outcome:
    """What `create`, or with a soul `merge`, would do. Nothing is changed."""
    actor.require_person()
    erased.leave_out(actor.user, plan)
    outcome = Outcome(plan, soul.self_space if soul else plan.self_space, warnings=list(plan.warnings))
    if soul:
        actor.require_owner(soul)
        unchanged = _sort_for_soul(actor, soul, outcome)
    else:
        unchanged = set()
        _sort_for_new_soul(actor, outcome)
    outcome.masked = secrets.count(outcome.proposed, outcome.notes)
    if not soul:
        outcome.masked += secrets.count_for_new_soul(plan, outcome.written)
    outcome.skipped = dict(plan.skipped)
    for source, destinations in sorted(plan.imported.items()):
        changed = [path for path in dict.fromkeys(destinations) if path not in unchanged]
        if changed:
            outcome.imported[source] = [paths.shown(paths.stored(p), outcome.self_space) for p in changed]
        else:
            outcome.skipped[source] = UNCHANGED
    outcome.skipped = dict(sorted(outcome.skipped.items()))

    waiting = soul.proposals.filter(status__in=Proposal.OPEN).count() if soul else 0
    if outcome.proposed and waiting + len(outcome.proposed) > limits.PENDING_PROPOSALS:
        raise Conflict(
            f"This import needs {len(outcome.proposed):,} proposals, and a soul may have "
            f"{limits.PENDING_PROPOSALS} pending. Import fewer files at a time, or import as a new soul.",
            code="too_many_proposals",
        )
    return outcome


def _sort_for_new_soul(actor: Actor, outcome: Outcome) -> None:
    layer = SelfFile.objects.filter(owner=actor.user, soul=None).select_related("head")
    shared = {file.key: file for file in layer}
    is_first = not souls.listing(actor).exists()
    for key, file in outcome.plan.files.items():
        if not paths.is_shared(key) or (is_first and key not in shared):
            outcome.written.append(file)
        elif key not in shared or not shared[key].live_revision or shared[key].content != file.text:
            outcome.proposed.append(file)
            outcome.warnings.append(f"{file.path} would change all of your souls, so it is only proposed.")
    outcome.notes = outcome.plan.notes


def _sort_for_soul(actor: Actor, soul: Soul, outcome: Outcome) -> set[str]:
    """Every file is proposed. Returns the destinations where nothing would change."""
    plan, unchanged = outcome.plan, {SETTINGS}
    if plan.observations or plan.reminders or plan.sessions or plan.baselines:
        outcome.warnings.append(
            "A vault's baselines, core-value marks, observations, reminders and sessions "
            "go only into a new soul."
        )
    in_use = revisions.files_of(soul).filter(archived_at=None)
    known = set(in_use.values_list("key", "head__content"))
    known |= set(soul.proposals.filter(status__in=Proposal.OPEN).values_list("key", "content"))
    for key, file in {**plan.files, paths.GOALS: _with_new_goals(soul, plan)}.items():
        if (key, file.text) in known or (key, masking.mask_copy(soul, file.text)) in known:
            unchanged.add(file.path)
        else:
            outcome.proposed.append(file)
    outcome.notes = list(_new_notes(actor, soul, plan.notes))
    return unchanged if outcome.notes else unchanged | {MEMORIES}


def _new_notes(actor: Actor, soul: Soul, notes: list[Note]) -> Iterator[Note]:
    """Saying a known memory again would change it, and bring it back from the archive."""
    held = defaultdict(set)
    for digest, date in memories.list_facts(actor, soul).values_list("digest", "occurred_at"):
        held[digest].add(date)
    for note in notes:
        dates = held[memories.digest(masking.mask_copy(soul, note.text))]
        if not dates or (note.occurred_at and dates.isdisjoint({None, _aware(actor, note.occurred_at)})):
            yield note


def _with_new_goals(soul: Soul, plan: Plan) -> File:
    view = revisions.file_at(soul, paths.GOALS).content
    titles = set(soul.goals.values_list("title", flat=True))
    added = [
        entry
        for entry in plan.goals
        if titles.isdisjoint({entry.title, masking.mask_copy(soul, entry.title)})
    ]
    return replace(plan.goals_file, text=goal_view.write(goal_view.parse(view) + added) if added else view)


@transaction.atomic
def create(actor: Actor, plan: Plan, name: str) -> tuple[Soul, Outcome]:
    outcome = preview(actor, plan)
    soul = souls.create(actor, name, {}, self_space=plan.self_space)
    with changing(soul):
        soul.evolution, soul.first_meeting = plan.evolution, plan.first_meeting
        soul.save(update_fields=["evolution", "first_meeting"])
        secrets.mask_for_new_soul(soul, plan, outcome.written)
        started = vault_baselines.write_affirmed_texts(actor, soul, plan, outcome.written)
        _write_all(actor, soul, outcome.written, started)
        if plan.baselines:
            vault_baselines.store_baselines(soul, plan.baselines, plan.files)
        else:
            baselines.found(soul)
        vault_baselines.store_marks(soul, plan.marks)
        _add_goals(actor, soul, plan)
        _add_working_memory(soul, plan)
        if plan.seed:
            soul.seeds.create(owner=actor.user, **plan.seed)
        _propose_and_remember(actor, soul, outcome)
    return soul, outcome


def merge(actor: Actor, plan: Plan, soul: Soul) -> Outcome:
    """Add the memories, and propose everything else."""
    actor.require_owner(soul)
    with changing(soul):
        outcome = preview(actor, plan, soul)
        _propose_and_remember(actor, soul, outcome)
    return outcome


def _write_all(actor: Actor, soul: Soul, written: list[File], started: set[str]) -> None:
    """`started` are the keys of files that have revisions already."""
    batch: list[revisions.Text] = []
    chars = 0
    for planned in written:
        file = revisions.new_file(soul, planned.path)
        if file.key in started and not planned.unreviewed and _holds(soul, planned):
            continue
        if file.key in started or file.soul is None or file.role in (roles.GOALS, roles.DERIVATION):
            _write(actor, soul, planned)
            continue
        batch += _texts(file, planned)
        chars += len(planned.text)
        if len(batch) >= BATCH_TEXTS or chars >= BATCH_CHARS:
            revisions.furnish(actor, soul, batch)
            batch, chars = [], 0
    revisions.furnish(actor, soul, batch)


def _holds(soul: Soul, planned: File) -> bool:
    return revisions.file_at(soul, planned.path).content == planned.text


def _write(actor: Actor, soul: Soul, planned: File) -> None:
    """For a file that may be there already, or on which more depends."""
    for file, content, note, unreviewed in _texts(revisions.file_at(soul, planned.path), planned):
        if file.role is roles.DERIVATION:
            files.store(actor, soul, file, content, note=note)
        else:
            revisions.append(actor, soul, file, content, note=note, unreviewed=unreviewed)


def _texts(file: SelfFile, planned: File) -> Iterator[revisions.Text]:
    file.locked, note = planned.locked, f"imported from {printable(planned.source)}"
    if planned.unreviewed and planned.reviewed_text is not None:
        yield revisions.Text(file, planned.reviewed_text, note)
    yield revisions.Text(file, planned.text, note, planned.unreviewed)


def _add_goals(actor: Actor, soul: Soul, plan: Plan) -> None:
    Goal.objects.bulk_create(
        Goal(owner=actor.user, soul=soul, position=position, **vars(entry))
        for position, entry in enumerate(plan.goals, start=1)
    )
    if plan.goals or plan.goals_file.source:
        _write(actor, soul, replace(plan.goals_file, text=goal_view.render(soul)))


def _add_working_memory(soul: Soul, plan: Plan) -> None:
    own = {"owner_id": soul.owner_id, "soul": soul}
    Observation.objects.bulk_create(Observation(**own, **row) for row in plan.observations)
    Reminder.objects.bulk_create(Reminder(**own, **row) for row in plan.reminders)
    Session.objects.bulk_create(Session(**own, **row, closed_at=row["active_at"]) for row in plan.sessions)


def _propose_and_remember(actor: Actor, soul: Soul, outcome: Outcome) -> None:
    for file in outcome.proposed:
        reason = f"Imported from {printable(file.source)}."
        if file.unreviewed:
            reason += " An agent wrote this, and no person has reviewed it."
        stored = revisions.file_at(soul, file.path)
        text = file.text if stored.protected else masking.mask(soul, file.text, replacing=stored.content)
        proposals.propose(actor, soul, file.path, text, stored.live_revision, reason)
    numbered: dict[int | None, Memory] = {}
    for start in range(0, len(outcome.notes), memories.BATCH):
        numbered |= _remember(actor, soul, outcome.notes[start : start + memories.BATCH])
    links = (
        Link(
            owner=actor.user,
            source=numbered[note.number],
            kind=kind,
            target=numbered[target],
            author=str(actor),
        )
        for note in outcome.notes
        for kind, target in note.links
        if target in numbered and numbered[target] != numbered[note.number]
    )
    Link.objects.bulk_create(links, ignore_conflicts=True)


def _remember(actor: Actor, soul: Soul, notes: list[Note]) -> dict[int | None, Memory]:
    facts = [fact(actor, note) for note in notes]
    rows = memories.remember(actor, soul, facts, origin=Memory.Origin.IMPORT)
    for note, row in zip(notes, rows, strict=True):
        if state := {
            name: _aware(actor, v) if isinstance(v, datetime) else v for name, v in note.state.items()
        }:
            soul.memories.filter(pk=row.pk).update(**state)
    return {note.number: row for note, row in zip(notes, rows, strict=True)}


def fact(actor: Actor, note: Note) -> memories.Fact:
    return memories.Fact(note.text, _aware(actor, note.occurred_at), note.source)


def _aware(actor: Actor, moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=actor.user.zone) if moment and timezone.is_naive(moment) else moment
