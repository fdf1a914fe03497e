"""Carrying out a plan: the owner's at once, or a proposal's when it is approved."""

from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from identity.actors import Actor
from identity.files import change_sets, files, paths, revisions
from identity.files.revisions import Action
from identity.models import Proposal, SelfFile, Soul, Step
from identity.proposals import owner_proposals, policies
from identity.transactions import Verb, record

FOLLOW_UPS: dict[str, Callable[[Soul, change_sets.Plan], None]] = {}
"""By act, what a package above this one does in the same transaction."""


def request(actor: Actor, soul: Soul, plan: change_sets.Plan, reason: str) -> None:
    """Carry out the owner's plan inside `changing(soul)`, or raise `Proposed`."""
    owner_proposals.refer_plan(actor, soul, plan, reason)
    carry_out(actor, soul, plan)


def carry_out(actor: Actor, soul: Soul, plan: change_sets.Plan, approved: Proposal | None = None) -> None:
    if plan.moment:
        # First, so that the entry's own time is the moment that undoes it.
        record(actor, soul, Verb.ROLLED_BACK, in_words(soul, plan.moment), proposal=approved)
    if plan.self_space not in (None, soul.self_space):
        policies.require_approved(actor, soul, [], approved)
        soul.self_space = bool(plan.self_space)
        soul.save(update_fields=["self_space"])
        record(actor, soul, Verb.SELF_SPACE, "on" if soul.self_space else "off", proposal=approved)
    for step in plan.steps:
        if step.file and step.locked is not None:
            files.set_lock(actor, soul, step.file, step.locked, approved)
        if step.file and step.file.key != step.key:
            # Out of the way first, under a key that no path has, so that two files can swap places.
            SelfFile.objects.filter(pk=step.file.pk).update(key=f"/{step.file.pk}")
    # One time for all, so that no moment lies between the halves of a swap.
    at = timezone.now()
    for step in plan.steps:
        _take(actor, soul, step, _note(plan, step, soul, approved), approved, at)
    if follow_up := FOLLOW_UPS.get(plan.act):
        follow_up(soul, plan)


def _take(actor: Actor, soul: Soul, step: Step, note: str, approved: Proposal | None, at: datetime) -> None:
    file = step.file or revisions.file_at(soul, step.path)
    moved, switched = file.path != step.path, bool(file.archived_at) != step.archived
    file.path, file.key, file.soul = step.path, step.key, None if paths.is_shared(step.path) else soul
    if step.content is not None:
        action = Action.RESTORED if step.file else Action.CREATED
        files.store(actor, soul, file, step.content, action, note, approved=approved, at=at)
    elif moved or switched:
        action = Action.ARCHIVED if step.archived else Action.RESTORED if switched else Action.RENAMED
        revisions.append(
            actor, soul, file, file.content, action, note=note, reviews=False, approved=approved, at=at
        )


def _note(plan: change_sets.Plan, step: Step, soul: Soul, approved: Proposal | None) -> str:
    parts = [
        plan.moment and f"back to {in_words(soul, plan.moment)}",
        step.base and step.base.path != step.path and f"from {step.base.path}",
        step.file is None and "from the stored derivation",
        approved and f"proposal {approved.pk}",
    ]
    return ", ".join(part for part in parts if isinstance(part, str))


def in_words(soul: Soul, moment: datetime) -> str:
    local = moment.astimezone(soul.owner.zone)
    return f"{local.day} {local:%B %Y, %H:%M:%S %Z}"
