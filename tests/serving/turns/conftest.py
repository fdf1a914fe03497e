import pytest

from memory.sessions import sessions
from serving import turns
from tests.memory.search.conftest import shelf  # noqa: F401

SISTER = "The owner's sister Ines lives in Porto."
HUSBAND = "Ines is married to Duarte, who builds boats."
CAR = "The owner drives a Skoda Octavia."


class Talk:
    def __init__(self, actor, soul):
        self.actor, self.soul, self.id = actor, soul, sessions.start(actor, soul)[0].pk

    def start(self, message, **options):
        return turns.start(self.actor, self.soul, self.id, message, **options)

    def finish(self, turn, reply="I see.", cited=()):
        return turns.finish(self.actor, self.soul, self.id, turn.pk, reply, cited)

    def say(self, message, reply="I see.", cited=()):
        """A whole turn. Returns the texts that surfaced."""
        self.turn = self.finish(self.start(message), reply, cited)
        return [memory.text for memory in turns.list_surfaced(self.turn)]

    def close(self):
        sessions.close(self.actor, self.soul, self.id)

    @property
    def messages(self):
        return [message.text for message in sessions.get(self.actor, self.soul, self.id).messages.all()]


@pytest.fixture
def talk(agent, soul):
    return Talk(agent, soul)


@pytest.fixture
def known(shelf):  # noqa: F811
    return shelf.add(SISTER, HUSBAND, CAR)
