"""Approve or reject a group of proposals together. `reviews` decides a single member."""

from dataclasses import dataclass, replace

from identity import drift, limits, scope
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, NotFound, Stale, Unconfirmed
from identity.models import Proposal, Soul
from identity.proposals import flags, lifecycle, review_details, reviews
from identity.proposals.review_details import Review
from identity.transactions import lock_soul
from textlib import digests

STALE = "This changed while you were reading. Nothing was decided; read it once more."


@dataclass(frozen=True)
class GroupReview:
    members: list[Review]
    """The proposals that this reader may see, in the order in which they were sent."""
    overlaps: bool = False
    """Two members change the same passage, so they cannot be approved together."""
    assessment: drift.Assessment | None = None
    """The combined assessment of the members that this reader can approve."""
    confirmation: str = ""

    @property
    def soul(self) -> Soul:
        return self.members[0].proposal.soul

    @property
    def approvable(self) -> list[Review]:
        return [member for member in self.members if member.is_approvable]

    @property
    def rejectable(self) -> list[Review]:
        return [member for member in self.members if member.is_rejectable]

    @property
    def seal(self) -> str:
        """A fingerprint of every member as it was shown, and of which members the reader may approve."""
        return digests.hash_values(
            [
                (each.proposal.pk, each.proposal.status, each.seal, each.turn.may_approve)
                for each in self.members
            ]
        )

    @property
    def releases(self) -> bool:
        return any(member.releases for member in self.approvable)

    @property
    def is_flagged_only_together(self) -> bool:
        return bool(self.confirmation) and not any(member.confirmation for member in self.approvable)


def review(actor: Actor, group_id: int) -> GroupReview:
    ids = list(reviews.list_visible(actor).filter(group=group_id).order_by("pk").values_list("pk", flat=True))
    if not ids:
        raise NotFound("There is no such group of proposals.")
    group = GroupReview([reviews.review(actor, pk) for pk in ids])
    if not group.approvable:
        return group
    with scope.owner(group.soul.owner_id):
        texts = _combine_texts(group.approvable)
    if texts is None:
        return replace(group, overlaps=True)
    assessment = flags.assess(group.soul, texts, meeting=group.members[0].proposal.is_meeting_open)
    needed = [
        flags.make_confirmation(texts, assessment),
        *(member.confirmation for member in group.approvable),
    ]
    return replace(
        group, assessment=assessment, confirmation=digests.hash_values(needed) if any(needed) else ""
    )


def _combine_texts(members: list[Review]) -> dict[str, str] | None:
    texts: dict[str, str] = {}
    for member in members:
        path = member.changes[0].path
        text = (
            lifecycle.merge_into(member.proposal, texts[path])
            if path in texts
            else _read_resulting_text(member)
        )
        if text is None:
            return None
        texts[path] = text
    return texts


def _read_resulting_text(member: Review) -> str | None:
    """Return the whole text after approval. The review may show this reader only a part of it."""
    preview = review_details.preview_approval(member.proposal)
    return preview.after if preview else None


def approve(
    actor: Actor, group_id: int, seal: str, *, note: str = "", confirmation: str = ""
) -> list[Proposal]:
    """Approve every approvable member, or none. `seal` is the fingerprint of the review that was shown."""
    limits.validate_text(note, "A note", limits.MAX_NOTE_BYTES, required=False)
    # Review once before taking the lock, so that the drift measurement is mostly cached under the lock.
    with lock_soul(review(actor, group_id).soul):
        group = _review_if_unchanged(actor, group_id, seal)
        if not group.approvable:
            raise Forbidden("Nothing in this group waits for your approval.")
        if group.overlaps:
            raise Conflict("Two of these change the same passage. Decide them file by file.")
        if group.confirmation and confirmation != group.confirmation:
            raise Unconfirmed("These changes are flagged. Nothing was applied: read why, then confirm them.")
        # Final approvals come first, because each would cancel a first approval given for the same file.
        states = {
            each.proposal: reviews.refresh_approval_state(actor, each.proposal, each.seal)
            for each in group.approvable
        }
        for proposal in sorted(states, key=lambda each: not states[each].is_last):
            preview = review_details.preview_approval(proposal)
            if preview is None:
                raise Stale(STALE)
            proposal.flagged |= group.is_flagged_only_together
            reviews.record_approval(actor, proposal, preview, None, note)
    return list(states)


def reject(actor: Actor, group_id: int, seal: str, note: str) -> list[Proposal]:
    with lock_soul(review(actor, group_id).soul):
        group = _review_if_unchanged(actor, group_id, seal)
        if not group.rejectable:
            raise Forbidden("Nothing in this group waits for your decision.")
        return [reviews.reject(actor, member.proposal.pk, note) for member in group.rejectable]


def _review_if_unchanged(actor: Actor, group_id: int, seal: str) -> GroupReview:
    group = review(actor, group_id)
    if group.seal != seal:
        raise Stale(STALE)
    return group
