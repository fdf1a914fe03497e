"""Approve or reject several selected proposals. If one of them fails, the others are still decided."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from identity import limits
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, Refusal, Stale
from identity.models import Opinion, Proposal, Soul
from identity.proposals import flags, review_details, reviews
from identity.proposals.review_details import Review
from identity.proposals.second_opinion import requests as opinion_requests
from identity.transactions import lock_soul

MAX_SELECTED = limits.MAX_PENDING_PROPOSALS
FLAGGED = "A flagged proposal is approved only on its own page."
CHANGED = "It changed while you were reading."


@dataclass
class BulkResult:
    decided: list[Proposal] = field(default_factory=list)
    left: dict[int, str] = field(default_factory=dict)
    """By id, why each of the other proposals was not decided."""


def review(actor: Actor, proposal_ids: list[int]) -> list[Review]:
    """Return the reviews of the given proposals that are still open, oldest first."""
    _require_size(len(proposal_ids))
    waiting = reviews.list_pending(actor).filter(pk__in=proposal_ids).order_by("pk")
    return [reviews.review(actor, pk) for pk in waiting.values_list("pk", flat=True)]


def approve(actor: Actor, seals: Mapping[int, str], note: str = "") -> BulkResult:
    """Approve each proposal that still matches its fingerprint in `seals`, unless it is flagged by then."""
    limits.validate_text(note, "A note", limits.MAX_NOTE_BYTES, required=False)
    return _decide(actor, seals, partial(_approve_one, actor, note))


def reject(actor: Actor, seals: Mapping[int, str], note: str) -> BulkResult:
    limits.validate_text(note, "The reason for a rejection", limits.MAX_NOTE_BYTES)
    return _decide(actor, seals, lambda proposal, seal: reviews.reject(actor, proposal.pk, note))


def _require_size(count: int) -> None:
    if not 0 < count <= MAX_SELECTED:
        raise Invalid(f"Select from 1 to {MAX_SELECTED} proposals.")


def _decide(
    actor: Actor, seals: Mapping[int, str], decide: Callable[[Proposal, str], Proposal]
) -> BulkResult:
    _require_size(len(seals))
    outcome = BulkResult()
    by_soul: dict[Soul, list[int]] = {}
    for pk in reviews.list_pending(actor).filter(pk__in=seals).order_by("pk").values_list("pk", flat=True):
        by_soul.setdefault(reviews.get(actor, pk).soul, []).append(pk)
    for soul, ids in by_soul.items():
        with lock_soul(soul):
            # Check every fingerprint first, because one approval changes those of other proposals for its
            # file.
            loaded = [reviews.get(actor, pk) for pk in ids]
            for proposal in [each for each in loaded if _read_seal(each) == seals[each.pk]]:
                try:
                    with lock_soul(proposal.soul):
                        outcome.decided.append(decide(proposal, seals[proposal.pk]))
                except Refusal as refusal:
                    outcome.left[proposal.pk] = refusal.message
    decided = {proposal.pk for proposal in outcome.decided}
    outcome.left = {pk: outcome.left.get(pk, CHANGED) for pk in sorted(seals.keys() - decided)}
    return outcome


def _read_seal(proposal: Proposal) -> str | None:
    if not proposal.is_open:
        return None
    preview = review_details.preview_approval(proposal)
    return preview.seal if preview else ""


def _approve_one(actor: Actor, note: str, proposal: Proposal, seal: str) -> Proposal:
    preview = review_details.preview_approval(proposal) if proposal.is_pending else None
    if preview is None:
        raise Conflict("It conflicts with another change. Open it to resolve that.")
    if preview.change_set and preview.seal != seal:
        raise Stale(CHANGED)
    if not reviews.refresh_approval_state(actor, proposal, seal).may_approve:
        raise Forbidden("It does not wait for your approval.")
    # The stored flag is the one that the page showed, and earlier approvals may have raised one since.
    if proposal.flagged or flags.is_flagged(proposal.soul, preview.texts, meeting=proposal.is_meeting_open):
        raise Conflict(FLAGGED)
    opinion = opinion_requests.request_for_proposal(proposal)
    if opinion and opinion.state == Opinion.State.WAITING:
        raise Conflict("A language model is still reading it, and may flag it.")
    reviews.record_approval(actor, proposal, preview, None, note)
    return proposal
