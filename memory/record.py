"""A session's messages as far as memories and summaries may draw on them."""

from collections.abc import Iterable, Iterator
from copy import copy

from memory import withholding
from memory.models import Message, Session


class Record:
    """Made from the whole session, since a message may be withheld by one that comes later."""

    def __init__(self, session: Session) -> None:
        self.spoken = session.messages.filter(role__in=[Message.Role.USER, Message.Role.ASSISTANT])
        self.heard = self.spoken.filter(role=Message.Role.USER)
        self.last_id = 0
        self.left = withholding.changes(self._conversation())

    def _conversation(self) -> Iterator[tuple[int, bool, str]]:
        for pk, role, text in self.spoken.values_list("pk", "role", "text").iterator(100):
            self.last_id = pk
            yield pk, role == Message.Role.USER, text

    def usable(self, messages: Iterable[Message]) -> Iterator[Message]:
        """Copies of `messages` without what was withheld or taken back. They are not to be saved."""
        for message in map(copy, messages):
            message.text = self.left.get(message.pk, message.text)
            if message.text.strip():
                yield message
