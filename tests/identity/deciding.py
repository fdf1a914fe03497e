"""What the tests of moderation share."""

import pytest

from identity import scope
from identity.errors import Proposed
from identity.files import revisions
from identity.models import Proposal, Soul
from identity.proposals import reviews


def under(policy, soul):
    Soul.objects.filter(pk=soul.pk).update(policy=policy)
    soul.refresh_from_db()
    return soul


def page_of(actor):
    """The scope of their request, in which PostgreSQL holds them to their role."""
    return scope.signed_in(scope.Person(actor.user.pk, actor.role))


def approve(actor, proposal, content=None, note=""):
    """As a reviewer does who reads the page, and confirms what it flags."""
    with page_of(actor):
        review = reviews.review(actor, proposal.pk, content=content)
        return reviews.approve(
            actor, proposal.pk, review.seal, content=content, note=note, confirmation=review.confirmation
        )


def sent(act, *arguments, **more):
    """The proposal that the owner's act becomes."""
    with pytest.raises(Proposed) as caught:
        act(*arguments, **more)
    return Proposal.objects.get(pk=caught.value.proposal_id)


def state(soul):
    """All that a rollback covers."""
    soul = Soul.objects.get(pk=soul.pk)
    in_use = revisions.list_all_files(soul).filter(archived_at=None).select_related("head")
    return {
        "files": {file.path: (file.pk, file.content, file.locked) for file in in_use},
        "goals": sorted(soul.goals.values_list("title", "next_step", "status")),
        "self_space": soul.self_space,
        "evolution": soul.evolution,
    }
