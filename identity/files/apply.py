"""Apply a change set: the owner's at once, or a proposal's when it is approved."""

from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from identity.actors import Actor
from identity.files import change_sets, files, paths, revisions
from identity.files.revisions import Action
from identity.models import Proposal, SelfFile, Soul, Step
from identity.proposals import owner_proposals, policies
from identity.transactions import Verb, record

FOLLOW_UPS: dict[str, Callable[[Soul, change_sets.ChangeSet], None]] = {}
"""By act, a callback that a higher package registers to run in the same transaction."""


def apply_or_propose(actor: Actor, soul: Soul, change_set: change_sets.ChangeSet, reason: str) -> None:
    """Apply the owner's change set, or raise `Proposed`. Call inside `lock_soul`."""
    owner_proposals.propose_change_set_if_needed(actor, soul, change_set, reason)
    apply_change_set(actor, soul, change_set)


def apply_change_set(
    actor: Actor, soul: Soul, change_set: change_sets.ChangeSet, approved: Proposal | None = None
) -> None:
    if change_set.moment:
        # Recorded first, so that rolling back to the entry's time undoes this rollback.
        record(actor, soul, Verb.ROLLED_BACK, format_time(soul, change_set.moment), proposal=approved)
    if change_set.self_space not in (None, soul.self_space):
        policies.require_approved(actor, soul, [], approved)
        soul.self_space = bool(change_set.self_space)
        soul.save(update_fields=["self_space"])
        record(actor, soul, Verb.SELF_SPACE, "on" if soul.self_space else "off", proposal=approved)
    for step in change_set.steps:
        if step.file and step.locked is not None:
            files.set_lock(actor, soul, step.file, step.locked, approved)
        if step.file and step.file.key != step.key:
            # Move to a temporary key that no path has, so that two files can swap paths.
            SelfFile.objects.filter(pk=step.file.pk).update(key=f"/{step.file.pk}")
    # One timestamp for all revisions, so that no point in time shows half of a swap.
    at = timezone.now()
    for step in change_set.steps:
        _apply_step(actor, soul, step, _build_note(change_set, step, soul, approved), approved, at)
    if follow_up := FOLLOW_UPS.get(change_set.act):
        follow_up(soul, change_set)


def _apply_step(
    actor: Actor, soul: Soul, step: Step, note: str, approved: Proposal | None, at: datetime
) -> None:
    file = step.file or revisions.get_or_build_file(soul, step.path)
    moved = file.path != step.path
    archiving_changed = bool(file.archived_at) != step.archived
    file.path, file.key = step.path, step.key
    file.soul = None if paths.is_shared(step.path) else soul
    if step.content is not None:
        action = Action.RESTORED if step.file else Action.CREATED
        files.store(actor, soul, file, step.content, action, note, approved=approved, at=at)
    elif moved or archiving_changed:
        if step.archived:
            action = Action.ARCHIVED
        else:
            action = Action.RESTORED if archiving_changed else Action.RENAMED
        revisions.append(
            actor, soul, file, file.content, action, note=note, reviews=False, approved=approved, at=at
        )


def _build_note(change_set: change_sets.ChangeSet, step: Step, soul: Soul, approved: Proposal | None) -> str:
    parts = [
        change_set.moment and f"back to {format_time(soul, change_set.moment)}",
        step.base and step.base.path != step.path and f"from {step.base.path}",
        step.file is None and "from the wizard's answers",
        approved and f"proposal {approved.pk}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def format_time(soul: Soul, moment: datetime) -> str:
    local = moment.astimezone(soul.owner.zone)
    return f"{local.day} {local:%B %Y, %H:%M:%S %Z}"
