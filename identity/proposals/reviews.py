"""Review, approve and reject proposals. Only a person may: the soul's owner, or a moderator."""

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
from identity.transactions import Verb, lock_soul

Status = Proposal.Status


def list_visible(actor: Actor) -> QuerySet[Proposal]:
    """List the actor's own proposals, and for a moderator also others' proposals that are not private."""
    actor.require_person()
    allowed = Q(owner=actor.user)
    if actor.is_moderator:
        allowed |= ~privacy.HIDDEN_FROM_MODERATORS
    with scope.all_owners():
        return Proposal.objects.filter(allowed)


def list_pending(actor: Actor) -> QuerySet[Proposal]:
    """List the undecided proposals, including those in conflict."""
    return list_visible(actor).filter(status__in=Proposal.OPEN, soul__archived_at=None)


def list_waiting_for(actor: Actor) -> QuerySet[Proposal]:
    """List the pending proposals that this person can approve now, or that moderators cannot see yet."""
    with scope.all_owners():
        owner, moderator = policies.match_approver(Party.OWNER), policies.match_approver(Party.MODERATOR)
    own, by_owner = Q(owner=actor.user), Q(first_approver=F("owner"))
    by_moderator = Q(first_approver__is_staff=True, first_approver__is_active=True) & ~by_owner
    return list_pending(actor).filter(
        own & (privacy.HIDDEN_FROM_MODERATORS | ~moderator | owner & ~by_owner)
        | ~own & (~owner | moderator & ~by_moderator)
    )


def get(actor: Actor, proposal_id: int) -> Proposal:
    owner_id = list_visible(actor).filter(pk=proposal_id).values_list("owner_id", flat=True).first()
    if owner_id is None:
        raise NotFound("There is no such proposal.")
    with scope.owner(owner_id):
        return Proposal.objects.select_related("soul", "owner", "base", "first_approver").get(pk=proposal_id)


def review(actor: Actor, proposal_id: int, *, content: str | None = None) -> Review:
    """Show the proposal as it would apply now, or with the reviewer's own `content` in its place."""
    proposal = get(actor, proposal_id)
    if content is not None and review_details.is_abridged(actor, proposal):
        raise Forbidden("Only the owner can read this whole file, so only they can edit it.")
    with scope.owner(proposal.owner_id):
        found = review_details.build_review(actor, proposal, content)
        # Other approvals use up the drift budget, so the flag may have changed since the proposal was made.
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
    """Approve the proposal as it was shown, or the reviewer's own `content` in its place.

    `seal` is the fingerprint of the review that was shown. The proposal stays pending if a second person must
    approve too. A flagged proposal needs the review's `confirmation`. A conflict needs `content`.
    """
    limits.validate_text(note, "A note", limits.MAX_NOTE_BYTES, required=False)
    if content is not None:
        limits.validate_file(content)
    # Review once before taking the lock, so that the drift measurement is mostly cached under the lock.
    soul = review(actor, proposal_id, content=content).proposal.soul
    with lock_soul(soul):
        proposal = get(actor, proposal_id)
        if content is None or not proposal.is_text:
            proposals.require_pending(proposal)
        proposals.require_open(proposal)
        preview = review_details.preview_approval(proposal)
        if preview is None or preview.seal != seal:
            raise Stale("This changed while you were reading. Nothing was applied; read it once more.")
        if content is not None and not preview.file:
            raise Invalid("Only a text can be edited. Approve this as it is, or reject it.")
        edit = None if content == preview.after and proposal.is_pending else content
        state = refresh_approval_state(actor, proposal, seal if edit is None else None)
        if not state.may_approve:
            raise _build_refusal(state)
        texts = preview.texts if edit is None else {proposal.path: edit}
        proposal.flagged = flags.require_confirmed(
            proposal.soul, texts, confirmation, meeting=proposal.is_meeting_open
        )
        record_approval(actor, proposal, preview, edit, note)
    return proposal


def refresh_approval_state(
    actor: Actor, proposal: Proposal, seal: str | None
) -> review_details.ApprovalState:
    """Drop a first approval that was given for another `seal`, and return the actor's approval state."""
    if proposal.first_seal != seal:
        proposal.first_approver = None
    return review_details.get_approval_state(actor, proposal)


def record_approval(
    actor: Actor, proposal: Proposal, preview: review_details.ApprovalPreview, edit: str | None, note: str
) -> None:
    """Record an approval, and apply the proposal if it is the last one needed.

    Call inside `lock_soul`, after checking the fingerprint, the actor's right to approve and any
    confirmation.
    """
    if proposal.flagged:
        lifecycle.log(actor, proposal, Verb.PROPOSAL_CONFIRMED)
    note = "\n\n".join(filter(None, [proposal.note if proposal.first_approver else "", note]))
    if review_details.get_approval_state(actor, proposal).is_last:
        with scope.on_behalf_of(proposal.owner_id):
            _apply(actor, proposal, preview, edit)
        lifecycle.close(actor, proposal, Status.APPROVED, note)
        first_meeting.finish_if_decided(actor, proposal)
    else:
        proposal.note = note
        _approve_first(actor, proposal, preview, edit)


def _build_refusal(state: review_details.ApprovalState) -> Conflict | Forbidden:
    if state.party in state.needed:
        given = "your approval" if state.party == Party.OWNER else "a moderator's approval"
        return Conflict(f"This has {given}, and waits for {state.waits_for}.")
    return Forbidden(f"Under this soul's policy, only {state.waits_for} can approve this.")


def _approve_first(
    actor: Actor, proposal: Proposal, preview: review_details.ApprovalPreview, edit: str | None
) -> None:
    seal = preview.seal
    if preview.file and edit is not None:
        _replace_with_edit(actor, proposal, preview.file, edit)
    if preview.file and proposal.owner_only:
        _release(actor, proposal, has_earlier_text=edit is not None)
    if preview.file:
        seal = lifecycle.make_seal(proposal, preview.file, preview.after if edit is None else edit)
    proposal.first_approver, proposal.first_seal = actor.user, seal
    proposal.save()
    lifecycle.log(actor, proposal, Verb.PROPOSAL_HALF_APPROVED)


def _release(actor: Actor, proposal: Proposal, *, has_earlier_text: bool) -> None:
    """Show the proposal to moderators.

    Moderators can read its whole row, so the reason and the owner's note move to private rows first.
    """
    if not has_earlier_text:
        lifecycle.replace_text(actor, proposal, proposal.content)
    if proposal.note.strip():
        proposal.comments.create(
            owner_id=proposal.owner_id, text=proposal.note, author=str(actor), by_agent=False
        )
    proposal.note = ""
    privacy.release(proposal)


def _replace_with_edit(actor: Actor, proposal: Proposal, file: SelfFile, edit: str) -> None:
    if file.role is roles.GOALS:
        goals_file.parse(edit)
    lifecycle.replace_text(actor, proposal, edit)
    proposal.base = file.head if file.live_revision else None
    proposal.edited = True
    lifecycle.reopen(proposal)
    lifecycle.log(actor, proposal, Verb.PROPOSAL_REVISED)


def _apply(
    actor: Actor, proposal: Proposal, preview: review_details.ApprovalPreview, edit: str | None
) -> None:
    # Set the decision time first, so that the proposal's own revisions do not mark it as in conflict.
    proposal.decided_at = timezone.now()
    proposal.save(update_fields=["decided_at"])
    if proposal.act == Proposal.Act.UNMARK:
        file = revisions.get_or_build_file(proposal.soul, proposal.path)
        core_values.apply_mark(actor, proposal.soul, file, proposal.content, False)
    elif preview.change_set:
        Step.objects.bulk_update(preview.change_set.steps, ["base"], batch_size=500)
        apply.apply_change_set(actor, proposal.soul, preview.change_set, proposal)
    elif preview.file:
        proposal.edited |= edit is not None
        text = preview.after if edit is None else edit
        note = f"proposal {proposal.pk}"
        proposal.result = files.store(
            actor, proposal.soul, preview.file, text, Revision.Action.APPROVED, note, approved=proposal
        )


def reject(actor: Actor, proposal_id: int, note: str) -> Proposal:
    """One rejection ends a proposal. The owner may always give it, since it changes nothing."""
    limits.validate_text(note, "The reason for a rejection", limits.MAX_NOTE_BYTES)
    with lock_soul(get(actor, proposal_id).soul):
        proposal = get(actor, proposal_id)
        proposals.require_open(proposal)
        if not review_details.get_approval_state(actor, proposal).may_reject:
            raise Forbidden("Under this soul's policy, only the owner can decide on this.")
        lifecycle.close(actor, proposal, Status.REJECTED, note)
        first_meeting.finish_if_decided(actor, proposal)
    return proposal
