"""The owner's own acts, sent as proposals where the policy needs a moderator.

Both functions run inside `changing(soul)`, and either return because the owner may go ahead, or raise
`Proposed`. They are a courtesy: the guard itself is in `revisions.append`.
"""

from typing import NoReturn

from identity import limits
from identity.actors import Actor
from identity.errors import Invalid, Proposed
from identity.files import change_sets, paths
from identity.models import Proposal, SelfFile, Soul, Step
from identity.proposals import flags, lifecycle, policies

PENDING = Proposal.Status.PENDING


def applies_to(soul: Soul, file: SelfFile, *also: str) -> bool:
    touched = policies.guarded(file, *also)
    return bool(touched) and policies.needs_moderator(soul, touched)


def refer_text(actor: Actor, soul: Soul, file: SelfFile, content: str, reason: str) -> None:
    if not actor.is_person or not applies_to(soul, file):
        return
    limits.checked_file(content)
    if file.live_revision and content == file.content:
        raise Invalid("The file already says this.", code="no_change")
    base = file.head if file.live_revision else None
    if same := soul.proposals.filter(status=PENDING, key=file.key, base=base, content=content).first():
        raise Proposed(same.pk)
    proposal = _draft(soul, reason, path=file.path, key=file.key, base=base, content=content)
    proposal.shared, proposal.flagged = paths.is_shared(file.path), flags.raised(soul, {file.path: content})
    lifecycle.submit(actor, proposal)
    _sign(actor, proposal, lifecycle.seal(proposal, file, content))


def refer_plan(actor: Actor, soul: Soul, plan: change_sets.Plan, reason: str) -> None:
    if not change_sets.needs_moderator(soul, plan):
        return
    for waiting in soul.proposals.filter(status=PENDING, act=plan.act, path=plan.path):
        if (same := change_sets.current(waiting)) and same.seal == plan.seal:
            raise Proposed(waiting.pk)
    proposal = _draft(soul, reason, act=plan.act, path=plan.path, self_space=plan.self_space)
    proposal.moment, proposal.shared, proposal.flagged = (
        plan.moment,
        plan.shared,
        flags.raised(soul, plan.texts()),
    )
    lifecycle.submit(actor, proposal)
    for step in plan.steps:
        step.proposal = proposal
    Step.objects.bulk_create(plan.steps)
    _sign(actor, proposal, plan.seal)


def _draft(soul: Soul, reason: str, **fields: object) -> Proposal:
    limits.checked_text(reason, "A proposal's reason", limits.NOTE_BYTES)
    return Proposal(owner_id=soul.owner_id, soul=soul, reason=reason, **fields)


def _sign(actor: Actor, proposal: Proposal, seal: str) -> NoReturn:
    """The owner has just asked for exactly this, so where their approval is needed too, it is given."""
    proposal.first_approver, proposal.first_seal = actor.user, seal
    proposal.save(update_fields=["first_approver", "first_seal"])
    raise Proposed(proposal.pk)
