"""Proposals, from the side that asks. `reviews` has the side that decides."""

from collections.abc import Collection

from django.db.models import QuerySet

from identity import decisions, files, goal_view, limits, revisions, roles, values
from identity.actors import Actor
from identity.changes import Verb, changing, record
from identity.errors import Conflict, Invalid, NotFound, Stale
from identity.models import Evidence, Proposal, SelfFile, Soul

Status = Proposal.Status


def listing(actor: Actor, soul: Soul) -> QuerySet[Proposal]:
    actor.require_reader(soul)
    return soul.proposals.order_by("-pk")


def get(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    if proposal := listing(actor, soul).filter(pk=proposal_id).first():
        return proposal
    raise NotFound(f"There is no proposal {proposal_id}. List the proposals to see their ids.")


def propose(
    actor: Actor,
    soul: Soul,
    path: str,
    content: str,
    base_revision: int | None,
    reason: str,
    observations: Collection[int] = (),
) -> Proposal:
    actor.require_writer(soul)
    limits.checked_text(content, "A self-file", limits.FILE_BYTES, required=False)
    limits.checked_text(reason, "A proposal's reason", limits.NOTE_BYTES)
    with changing(soul):
        file = revisions.file_at(soul, path)
        if not actor.is_person:
            revisions.require_proposable(soul, file)
        if file.role is roles.GOALS:
            goal_view.parse(content)
        _require_room(soul)
        proposal = Proposal(
            owner_id=soul.owner_id,
            soul=soul,
            path=file.path,
            key=file.key,
            content=content,
            reason=reason,
            author=str(actor),
        )
        proposal.flagged = bool(values_touched(file, _applied(proposal, file, base_revision)))
        proposal.save()
        _cite(proposal, set(observations))
        record(actor, soul, Verb.PROPOSAL_PENDING, file.path)
    return proposal


def values_touched(file: SelfFile, content: str) -> list[str]:
    """The core values that `content` would take out of `file`, or reword."""
    return values.touched(file.content, content) if file.role is roles.IDENTITY else []


def _require_room(soul: Soul) -> None:
    if soul.proposals.filter(status=Status.PENDING).count() >= limits.PENDING_PROPOSALS:
        raise Conflict(
            f"A soul may have {limits.PENDING_PROPOSALS} pending proposals. Wait, or withdraw some.",
            code="too_many_proposals",
        )


def _applied(proposal: Proposal, file: SelfFile, base_revision: int | None) -> str:
    """Set the proposal's base and return the text that approval would give."""
    if base_revision and file.live_revision:
        proposal.base = file.revisions.filter(number=base_revision).first()
    if proposal.base is None:
        files.require_current(file, base_revision)
    outcome = decisions.outcome(proposal, file)
    if outcome is None:
        raise Stale(
            f"This passage has changed since revision {base_revision}. "
            f"Read the file again, and propose against revision {file.revision}."
        )
    if file.live_revision and outcome == file.content:
        raise Invalid(
            "The file already says this. Send its whole text with your change in it.", code="no_change"
        )
    return outcome


def _cite(proposal: Proposal, ids: set[int]) -> None:
    found = set(proposal.soul.observations.filter(pk__in=ids).values_list("pk", flat=True))
    if missing := ids - found:
        raise Invalid(
            f"There is no observation {min(missing)}. Record it first, and cite the id that you get."
        )
    Evidence.objects.bulk_create(
        Evidence(owner_id=proposal.owner_id, proposal=proposal, observation_id=pk) for pk in sorted(found)
    )


def withdraw(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    actor.require_writer(soul)
    with changing(soul):
        proposal = get(actor, soul, proposal_id)
        require_pending(proposal)
        decisions.close(actor, proposal, Status.WITHDRAWN)
    return proposal


def require_pending(proposal: Proposal) -> None:
    if proposal.status == Status.CONFLICT:
        raise Conflict("The file has changed where this proposal changes it, so it can no longer apply.")
    if not proposal.is_pending:
        raise Conflict(f"This proposal is already {proposal.status}.", code="already_decided")
