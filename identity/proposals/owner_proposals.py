"""Turn the owner's own changes into proposals where the policy needs a moderator.

The `propose_` functions run inside `lock_soul`. They return if the owner may go ahead, and otherwise raise
`Proposed`. They are a convenience: `revisions.append` enforces the policy.
"""

from typing import NoReturn

from identity import limits
from identity.actors import Actor
from identity.errors import Invalid, Proposed
from identity.files import change_sets, paths
from identity.models import Proposal, SelfFile, Soul, Step
from identity.proposals import flags, lifecycle, policies

PENDING = Proposal.Status.PENDING


def needs_proposal(soul: Soul, file: SelfFile, *also: str) -> bool:
    touched = policies.list_guarded_paths(file, *also)
    return bool(touched) and policies.needs_moderator(soul, touched)


def propose_text_if_needed(actor: Actor, soul: Soul, file: SelfFile, content: str, reason: str) -> None:
    if not actor.is_person or not needs_proposal(soul, file):
        return
    limits.validate_file(content)
    if file.live_revision and content == file.content:
        raise Invalid("The file already says this.", code="no_change")
    base = file.head if file.live_revision else None
    if same := soul.proposals.filter(status=PENDING, key=file.key, base=base, content=content).first():
        raise Proposed(same.pk)
    proposal = _build_proposal(soul, reason, path=file.path, key=file.key, base=base, content=content)
    proposal.shared = paths.is_shared(file.path)
    proposal.flagged = flags.is_flagged(soul, {file.path: content})
    lifecycle.submit(actor, proposal)
    _approve_as_owner(actor, proposal, lifecycle.make_seal(proposal, file, content))


def propose_change_set_if_needed(
    actor: Actor, soul: Soul, change_set: change_sets.ChangeSet, reason: str
) -> None:
    if not change_sets.needs_moderator(soul, change_set):
        return
    for waiting in soul.proposals.filter(status=PENDING, act=change_set.act, path=change_set.path):
        existing = change_sets.load_current(waiting)
        if existing and existing.seal == change_set.seal:
            raise Proposed(waiting.pk)
    proposal = _build_proposal(
        soul, reason, act=change_set.act, path=change_set.path, self_space=change_set.self_space
    )
    proposal.moment, proposal.shared = change_set.moment, change_set.shared
    proposal.flagged = flags.is_flagged(soul, change_set.texts())
    lifecycle.submit(actor, proposal)
    for step in change_set.steps:
        step.proposal = proposal
    Step.objects.bulk_create(change_set.steps)
    _approve_as_owner(actor, proposal, change_set.seal)


def _build_proposal(soul: Soul, reason: str, **fields: object) -> Proposal:
    limits.validate_text(reason, "A proposal's reason", limits.MAX_NOTE_BYTES)
    return Proposal(owner_id=soul.owner_id, soul=soul, reason=reason, **fields)


def _approve_as_owner(actor: Actor, proposal: Proposal, seal: str) -> NoReturn:
    """Record the approval of the owner, who has just asked for this very change, and raise `Proposed`."""
    proposal.first_approver, proposal.first_seal = actor.user, seal
    proposal.save(update_fields=["first_approver", "first_seal"])
    raise Proposed(proposal.pk)
