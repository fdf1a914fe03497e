"""Deciding on proposals. Only a person gets here: the soul's owner, or a moderator."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from identity import limits, privacy, scope
from identity.actors import Actor
from identity.drift import core_values
from identity.errors import Conflict, Forbidden, Invalid, NotFound, Stale
from identity.files import apply, files, goals_file, revisions, roles
from identity.models import Proposal, Revision, SelfFile, Step
from identity.proposals import flags, lifecycle, policies, proposals, review_details
from identity.proposals.policies import Party
from identity.proposals.review_details import Review
from identity.souls import first_meeting
from identity.transactions import Verb, changing

Status = Proposal.Status


def visible(actor: Actor) -> QuerySet[Proposal]:
    """The actor's own proposals, and for a moderator everyone's, less those that are private."""
    actor.require_person()
    allowed = Q(owner=actor.user)
    if actor.is_moderator:
        allowed |= ~privacy.KEPT_FROM_MODERATORS
    with scope.all_owners():
        return Proposal.objects.filter(allowed)


def pending(actor: Actor) -> QuerySet[Proposal]:
    """Those that no one has decided, conflicts included."""
    return visible(actor).filter(status__in=Proposal.OPEN, soul__archived_at=None)


def waiting_for(actor: Actor) -> QuerySet[Proposal]:
    """The pending proposals that this person can approve now, or that no moderator sees until they act."""
    with scope.all_owners():
        owner, moderator = policies.needing(Party.OWNER), policies.needing(Party.MODERATOR)
    own, by_owner = Q(owner=actor.user), Q(first_approver=F("owner"))
    by_moderator = Q(first_approver__is_staff=True, first_approver__is_active=True) & ~by_owner
    return pending(actor).filter(
        own & (privacy.KEPT_FROM_MODERATORS | ~moderator | owner & ~by_owner)
        | ~own & (~owner | moderator & ~by_moderator)
    )


def get(actor: Actor, proposal_id: int) -> Proposal:
    owner_id = visible(actor).filter(pk=proposal_id).values_list("owner_id", flat=True).first()
    if owner_id is None:
        raise NotFound("There is no such proposal.")
    with scope.owner(owner_id):
        return Proposal.objects.select_related("soul", "owner", "base", "first_approver").get(pk=proposal_id)


def review(actor: Actor, proposal_id: int, *, content: str | None = None) -> Review:
    """The proposal as it would apply now, or as it would with the reviewer's own `content` in its place."""
    proposal = get(actor, proposal_id)
    if content is not None and review_details.is_abridged(actor, proposal):
        raise Forbidden("Only the owner can read this whole file, so only they can edit it.")
    with scope.owner(proposal.owner_id):
        found = review_details.read(actor, proposal, content)
        # Other approvals use up the budget, so the flag may have changed since the proposal was made.
        if found.seal and content is None and proposal.flagged != bool(found.confirmation):
            proposal.flagged = bool(found.confirmation)
            Proposal.objects.filter(pk=proposal.pk, status__in=Proposal.OPEN).update(flagged=proposal.flagged)
    return found


def approve(
    actor: Actor,
    proposal_id: int,
    seal: str,
    *,
    content: str | None = None,
    note: str = "",
    confirmation: str = "",
) -> Proposal:
    """Approve what the review under `seal` showed, or the reviewer's own `content` in its place.

    The proposal stays pending if a second person must approve too. A flagged one needs the review's
    `confirmation`. A conflict needs `content`.
    """
    limits.checked_text(note, "A note", limits.NOTE_BYTES, required=False)
    if content is not None:
        limits.checked_file(content)
    # Read once without the lock, which leaves the drift measure little to do under it.
    soul = review(actor, proposal_id, content=content).proposal.soul
    with changing(soul):
        proposal = get(actor, proposal_id)
        if content is None or not proposal.is_text:
            proposals.require_pending(proposal)
        proposals.require_open(proposal)
        offer = review_details.offer(proposal)
        if offer is None or offer.seal != seal:
            raise Stale("This changed while you were reading. Nothing was applied; read it once more.")
        if content is not None and not offer.file:
            raise Invalid("Only a text can be edited. Approve this as it is, or reject it.")
        edit = None if content == offer.after and proposal.is_pending else content
        turn = find_turn(actor, proposal, seal if edit is None else None)
        if not turn.may_approve:
            raise _refusal(turn)
        texts = offer.texts if edit is None else {proposal.path: edit}
        proposal.flagged = flags.require_confirmed(
            proposal.soul, texts, confirmation, meeting=proposal.is_meeting_open
        )
        record_approval(actor, proposal, offer, edit, note)
    return proposal


def find_turn(actor: Actor, proposal: Proposal, seal: str | None) -> review_details.Turn:
    """The actor's turn for the text under `seal`. A first approval of any other text is dropped."""
    if proposal.first_seal != seal:
        proposal.first_approver = None
    return review_details.turn(actor, proposal)


def record_approval(
    actor: Actor, proposal: Proposal, offer: review_details.Offer, edit: str | None, note: str
) -> None:
    """Inside `changing(soul)`, once the seal, the actor's turn and any confirmation have been checked."""
    if proposal.flagged:
        lifecycle.log(actor, proposal, Verb.PROPOSAL_CONFIRMED)
    note = "\n\n".join(filter(None, [proposal.note if proposal.first_approver else "", note]))
    if review_details.turn(actor, proposal).is_last:
        with scope.on_behalf_of(proposal.owner_id):
            _apply(actor, proposal, offer, edit)
        lifecycle.close(actor, proposal, Status.APPROVED, note)
        first_meeting.finish_if_decided(actor, proposal)
    else:
        proposal.note = note
        _approve_first(actor, proposal, offer, edit)


def _refusal(turn: review_details.Turn) -> Conflict | Forbidden:
    if turn.party in turn.needed:
        return Conflict(f"This has the approval of {turn.party}, and waits for {turn.waits_for}.")
    return Forbidden(f"Under this soul's policy, only {turn.waits_for} can approve this.")


def _approve_first(actor: Actor, proposal: Proposal, offer: review_details.Offer, edit: str | None) -> None:
    seal = offer.seal
    if offer.file and edit is not None:
        _replace(actor, proposal, offer.file, edit)
    if offer.file and proposal.owner_only:
        _release(actor, proposal, has_earlier_text=edit is not None)
    if offer.file:
        seal = lifecycle.seal(proposal, offer.file, offer.after if edit is None else edit)
    proposal.first_approver, proposal.first_seal = actor.user, seal
    proposal.save()
    lifecycle.log(actor, proposal, Verb.PROPOSAL_HALF_APPROVED)


def _release(actor: Actor, proposal: Proposal, *, has_earlier_text: bool) -> None:
    """Moderators read the whole row, so the reason and the owner's note move to rows that they do not."""
    if not has_earlier_text:
        lifecycle.replace_text(actor, proposal, proposal.content)
    if proposal.note.strip():
        proposal.comments.create(
            owner_id=proposal.owner_id, text=proposal.note, author=str(actor), by_agent=False
        )
    proposal.note = ""
    privacy.release(proposal)


def _replace(actor: Actor, proposal: Proposal, file: SelfFile, edit: str) -> None:
    if file.role is roles.GOALS:
        goals_file.parse(edit)
    lifecycle.replace_text(actor, proposal, edit)
    proposal.base, proposal.edited = file.head if file.live_revision else None, True
    lifecycle.reopen(proposal)
    lifecycle.log(actor, proposal, Verb.PROPOSAL_REVISED)


def _apply(actor: Actor, proposal: Proposal, offer: review_details.Offer, edit: str | None) -> None:
    # Dated first, so that its own revisions do not count as having overtaken it.
    proposal.decided_at = timezone.now()
    proposal.save(update_fields=["decided_at"])
    if proposal.act == Proposal.Act.UNMARK:
        file = revisions.file_at(proposal.soul, proposal.path)
        core_values.apply_mark(actor, proposal.soul, file, proposal.content, False)
    elif offer.plan:
        Step.objects.bulk_update(offer.plan.steps, ["base"], batch_size=500)
        apply.carry_out(actor, proposal.soul, offer.plan, proposal)
    elif offer.file:
        proposal.edited |= edit is not None
        text, note = offer.after if edit is None else edit, f"proposal {proposal.pk}"
        proposal.result = files.store(
            actor, proposal.soul, offer.file, text, Revision.Action.APPROVED, note, approved=proposal
        )


def reject(actor: Actor, proposal_id: int, note: str) -> Proposal:
    """One rejection ends a proposal. The owner may always give it, since it changes nothing."""
    limits.checked_text(note, "The reason for a rejection", limits.NOTE_BYTES)
    with changing(get(actor, proposal_id).soul):
        proposal = get(actor, proposal_id)
        proposals.require_open(proposal)
        if not review_details.turn(actor, proposal).may_reject:
            raise Forbidden("Under this soul's policy, only the owner can decide on this.")
        lifecycle.close(actor, proposal, Status.REJECTED, note)
        first_meeting.finish_if_decided(actor, proposal)
    return proposal
