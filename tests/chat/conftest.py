import threading

import pytest

from memory.sessions import sessions
from serving.models import Reply
from tests.conftest import signed_in
from tests.servers import eventually


def writers():
    return [thread for thread in threading.enumerate() if thread.name == "chat reply"]


class Chat:
    """One conversation, as a browser without JavaScript holds it."""

    def __init__(self, owner, soul):
        self.site, self.session = signed_in(owner), sessions.start(owner, soul, "chat:test")[0]
        self.address = f"/souls/{soul.slug}/chat/{self.session.pk}/"

    def post(self, action="", **fields):
        return self.site.post(self.address + action, fields, follow=True)

    def say(self, message):
        self.post(message=message)
        return self.settled()

    def again(self):
        self.post("retry/")
        return self.settled()

    def begin(self, message, draft):
        self.post(message=message)
        eventually(lambda: Reply.objects.filter(draft=draft).exists())

    def settled(self):
        eventually(lambda: not writers())
        return self.page

    @property
    def page(self):
        return self.site.get(self.address).text

    @property
    def said(self):
        return list(self.session.messages.values_list("role", "text"))


@pytest.fixture
def chat(transactional_db, owner, soul, endpoint):
    endpoint.route("conversation")
    chat = Chat(owner, soul)
    yield chat
    chat.post("stop/")
    eventually(lambda: not writers())
