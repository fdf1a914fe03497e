"""Request a second opinion. `worker` produces it in the background."""

from django.utils import timezone

from identity import jobs, scope
from identity.models import Opinion, Proposal, Soul
from inference.llm import routes
from inference.models import Route
from textlib import digests

TASK = "identity.tasks.give_opinion"


def find_route() -> Route | None:
    return routes.find(Route.Name.BATCH, Route.Name.CONVERSATION)


def request_for_proposal(proposal: Proposal) -> Opinion | None:
    """Return the opinion on the proposal's current text, requesting one if there is none."""
    return _request(proposal.soul, proposal, digests.hash_text(proposal.content))


def request_for_additions(soul: Soul, seal: str) -> Opinion | None:
    return _request(soul, None, digests.hash_values(seal))


def _request(soul: Soul, proposal: Proposal | None, subject: str) -> Opinion | None:
    with scope.on_behalf_of(soul.owner_id):
        opinion = Opinion.objects.filter(soul=soul, proposal=proposal).first()
        if opinion and opinion.subject == subject:
            return opinion
        if find_route() is None:
            return None
        waiting = {"state": Opinion.State.WAITING, "due_at": timezone.now(), "attempts": 0, "error": ""}
        opinion = Opinion.objects.update_or_create(
            owner_id=soul.owner_id, soul=soul, proposal=proposal, defaults={"subject": subject, **waiting}
        )[0]
    jobs.enqueue(TASK, soul.owner_id, opinion.pk)
    return opinion
