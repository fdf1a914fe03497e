"""Deciding on proposals. Only a person gets here: the soul's owner, or a moderator."""

import hashlib
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import decisions, diffs, files, limits, paths, proposals, revisions, scope
from identity.actors import Actor
from identity.changes import changing
from identity.errors import NotFound, Stale
from identity.models import Observation, Proposal, Revision, SelfFile, Soul

Status = Proposal.Status


@dataclass(frozen=True)
class Review:
    """A proposal as its reviewer sees it."""

    proposal: Proposal
    before: str
    after: str
    observations: list[Observation]
    seal: str = ""
    """Names the revision and text shown. Approval needs it, so that nothing else can be applied."""
    merged: bool = False
    values_touched: tuple[str, ...] = ()
    unreviewed: diffs.Diff | None = None
    """The agent's own earlier changes to the file, which approval accepts too."""
    reaches: tuple[str, ...] = ()
    """For the shared layer, the names of the souls that inherit it."""

    @property
    def diff(self) -> diffs.Diff:
        return diffs.diff(self.before, self.after)


def visible(actor: Actor) -> QuerySet[Proposal]:
    """The actor's own proposals, and for a moderator everyone's, less those about an owner."""
    actor.require_person()
    allowed = Q(owner=actor.user)
    if actor.is_moderator:
        allowed |= ~Q(key__startswith="owner/")
    with scope.all_owners():
        return Proposal.objects.filter(allowed)


def pending(actor: Actor) -> QuerySet[Proposal]:
    return visible(actor).filter(status=Status.PENDING, soul__archived_at=None)


def get(actor: Actor, proposal_id: int) -> Proposal:
    if proposal := visible(actor).select_related("soul", "owner", "base").filter(pk=proposal_id).first():
        return proposal
    raise NotFound("There is no such proposal.")


def review(actor: Actor, proposal_id: int) -> Review:
    proposal = get(actor, proposal_id)
    with scope.owner(proposal.owner_id):
        observations = list(proposal.observations.order_by("pk"))
        file = revisions.file_at(proposal.soul, proposal.path)
        after = decisions.outcome(proposal, file) if proposal.is_pending else None
        if after is None:
            return Review(proposal, *_as_decided(proposal), observations)
        live = file.live_revision is not None
        shared = Soul.objects.filter(archived_at=None) if paths.is_shared(file.path) else Soul.objects.none()
        return Review(
            proposal,
            before=file.content if live else "",
            after=after,
            observations=observations,
            seal=_seal(file, after),
            merged=live and proposal.base != file.head,
            values_touched=tuple(proposals.values_touched(file, after)),
            unreviewed=diffs.diff(file.reviewed_content, file.content) if live and file.unreviewed else None,
            reaches=tuple(shared.order_by("name").values_list("name", flat=True)),
        )


def _as_decided(proposal: Proposal) -> tuple[str, str]:
    if proposal.result and proposal.base:
        return files.revision(
            proposal.result.file, proposal.result.number - 1
        ).content, proposal.result.content
    return (proposal.base.content if proposal.base else ""), (proposal.result or proposal).content


def _seal(file: SelfFile, after: str) -> str:
    return f"{file.revision}-{hashlib.sha256(after.encode()).hexdigest()}"


def approve(
    actor: Actor, proposal_id: int, seal: str, *, content: str | None = None, note: str = ""
) -> Proposal:
    """Apply what the review under `seal` showed, or the reviewer's own `content` in its place."""
    limits.checked_text(note, "A note", limits.NOTE_BYTES, required=False)
    with changing(get(actor, proposal_id).soul):
        proposal = get(actor, proposal_id)
        proposals.require_pending(proposal)
        file = revisions.file_at(proposal.soul, proposal.path)
        shown = decisions.outcome(proposal, file)
        if shown is None or _seal(file, shown) != seal:
            raise Stale("The file changed while you were reading. Nothing was applied; read it once more.")
        # Dated first, so that its own revision does not count as having overtaken it.
        proposal.decided_at = timezone.now()
        proposal.save(update_fields=["decided_at"])
        applied = shown if content is None else content
        proposal.edited = applied != shown
        proposal.result = files.store(
            actor, proposal.soul, file, applied, Revision.Action.APPROVED, f"proposal {proposal.pk}"
        )
        decisions.close(actor, proposal, Status.APPROVED, note)
    return proposal


def reject(actor: Actor, proposal_id: int, note: str) -> Proposal:
    limits.checked_text(note, "The reason for a rejection", limits.NOTE_BYTES)
    with changing(get(actor, proposal_id).soul):
        proposal = get(actor, proposal_id)
        proposals.require_pending(proposal)
        decisions.close(actor, proposal, Status.REJECTED, note)
    return proposal
