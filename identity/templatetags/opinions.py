"""Template tags that show an LLM's second opinion on a proposal, or on the additions since the baseline."""

from typing import Any

from django import template

from identity import drift, scope
from identity.models import Opinion, User
from identity.proposals.review_details import Review
from identity.proposals.second_opinion import requests, worker
from identity.proposals.second_opinion.prompt import Objection

register = template.Library()


@register.simple_tag
def load_opinion(review: Review) -> Opinion | None:
    """Get a proposal's opinion, and request one if the LLM route was set after the proposal was made."""
    return requests.request_for_proposal(review.proposal) if review.assessment else None


@register.inclusion_tag("proposals/opinion.html")
def second_opinion(
    review: Review, opinion: Opinion | None, user: User, edited: bool = False
) -> dict[str, Any]:
    proposal, assessment = review.proposal, review.assessment
    if assessment is None or review.abridged:
        return {}
    with scope.owner(proposal.owner_id):
        question = worker.build_change_question(user, proposal.soul, assessment)
    is_owner = proposal.owner_id == user.pk
    # Two LLM runs often object to the same words. Show each objection once.
    readable = (each for each in reversed(assessment.objections) if is_owner or each.for_moderator)
    shown = {(each.value, each.quote): each for each in readable}
    quoted = {quote for _, quote in shown}
    return {
        "name": f"opinion-{proposal.pk}",
        "question": question,
        "opinion": opinion,
        "objections": list(reversed(shown.values())),
        "withheld": len({each.quote for each in assessment.objections} - quoted),
        "edited": edited,
    }


@register.inclusion_tag("proposals/opinion.html")
def opinion_of_additions(standing: drift.DriftStatus) -> dict[str, Any]:
    question = worker.build_additions_question(standing)
    opinion = requests.request_for_additions(standing.soul, standing.seal)
    stored = (Objection(**each) for each in opinion.objections) if opinion else ()
    shown = {(each.value, each.quote): each for each in stored if each.applies_to(question.change)}
    return {"name": "opinion", "question": question, "opinion": opinion, "objections": list(shown.values())}
