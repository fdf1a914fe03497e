from datetime import timedelta

import pytest

from identity.files import files
from identity.proposals import reviews
from memory.extraction import closed_sessions
from memory.memories import activity_days
from memory.models import ActivityDay
from memory.sessions import sessions
from tests.memory.stories import remember

METHODOLOGY = "# Methodology\n\n## Reporting\n\nLead with the result.\n\n```\n## Not a section\n```\n"
BEES = "The owner keeps bees on a roof in Lisbon."


@pytest.fixture(autouse=True)
def _forget_marked_days():
    activity_days._last_marked.clear()


@pytest.fixture
def bees(owner, soul):
    """The id of a memory that bears `BEES` out."""
    return f"memory:{remember(owner, soul, 'I keep bees on my roof in Lisbon')[0].pk}"


@pytest.fixture
def reporting(owner, soul):
    files.write(owner, soul, "self/methodology.md", METHODOLOGY, 1)


def talk(agent, soul, *said, summary=""):
    """A closed and read session in which the owner and the agent speak in turn."""
    session = sessions.start(agent, soul)[0]
    for place, text in enumerate(said):
        sessions.add_message(agent, soul, session.pk, ("user", "assistant")[place % 2], text)
    sessions.close(agent, soul, session.pk, summary=summary)
    closed_sessions.run(session.pk)
    return session


def live(owner, days):
    """Add activity days."""
    for _ in range(days):
        last = ActivityDay.objects.filter(owner=owner.user).latest("date").date
        ActivityDay.objects.create(owner=owner.user, date=last + timedelta(days=1))


def claim(text, *evidence, **more):
    return {"text": text, "evidence": list(evidence), **more}


def graded(id, grade="hurt", strength="strong"):
    return {"id": id, "grade": grade, "strength": strength}


def submit(api, *claims, kind="portrait"):
    answer = api.post(f"relationship/{kind}/drafts", {"claims": list(claims)})
    assert answer.status_code == 201, answer.json()
    return answer.json()


def accept(actor, proposal_id):
    return reviews.approve(actor, int(proposal_id), reviews.review(actor, int(proposal_id)).seal)
