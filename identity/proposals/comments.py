"""Comments on a pending proposal, by the agent and by reviewers."""

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from identity import limits, masking, privacy, scope
from identity.actors import Actor
from identity.errors import Conflict
from identity.models import Comment, EarlierText, Proposal, Soul
from identity.proposals import lifecycle, proposals, reviews
from identity.transactions import Verb, lock_soul

MAX_COMMENTS = 50
"""The agent's and the reviewers' comments are counted separately, so that the agent cannot use up both."""


def list_comments(actor: Actor, soul: Soul, proposal_id: int) -> QuerySet[Comment]:
    return proposals.get(actor, soul, proposal_id).comments.all()


def list_for_reviewer(actor: Actor, proposal_id: int) -> list[Comment]:
    proposal = reviews.get(actor, proposal_id)
    with scope.owner(proposal.owner_id):
        every = proposal.comments.all()
        return list(every if proposal.owner_id == actor.user.pk else every.filter(private=False))


def add_by_agent(actor: Actor, soul: Soul, proposal_id: int, text: str) -> Comment:
    actor.require_writer(soul)
    return _add(actor, proposals.get(actor, soul, proposal_id), text)


def add_by_reviewer(actor: Actor, proposal_id: int, text: str) -> Comment:
    return _add(actor, reviews.get(actor, proposal_id), text)


def _add(actor: Actor, proposal: Proposal, text: str) -> Comment:
    limits.validate_text(text, "A comment", limits.MAX_NOTE_BYTES)
    with lock_soul(proposal.soul):
        proposal.refresh_from_db(fields=["status", "content", "released"])
        proposals.require_open(proposal)
        if proposal.comments.filter(by_agent=not actor.is_person).count() >= MAX_COMMENTS:
            raise Conflict(
                f"A proposal takes {MAX_COMMENTS} comments from each side. "
                "It is time to revise or decide it.",
                code="too_many_comments",
            )
        lifecycle.log(actor, proposal, Verb.PROPOSAL_COMMENTED)
        if not actor.is_person:
            text = masking.mask(proposal.soul, text)
        comment = proposal.comments.create(
            owner_id=proposal.owner_id,
            text=text,
            author=str(actor),
            by_agent=not actor.is_person,
            private=not actor.is_person and privacy.quotes_owner(proposal, text),
        )
        if comment.by_agent:
            privacy.check_quotations(proposal)
    return comment


def list_unanswered(actor: Actor, soul: Soul) -> QuerySet[Comment]:
    """List reviewers' comments on the agent's open proposals that no later comment or revision followed."""
    actor.require_reader(soul)
    last = Comment.objects.filter(proposal=OuterRef("proposal")).order_by("-pk").values("pk")[:1]
    revised = EarlierText.objects.filter(
        proposal=OuterRef("proposal"),
        created_at__gt=OuterRef("created_at"),
        replaced_by=OuterRef("proposal__author"),
    )
    return Comment.objects.filter(
        ~Exists(revised),
        pk=Subquery(last),
        by_agent=False,
        proposal__soul=soul,
        proposal__status__in=Proposal.OPEN,
        proposal__by_person=False,
    ).order_by("-pk")
