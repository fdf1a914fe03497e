"""A session as the chat reads it: each message with the turn and the reply that it led to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Max, Prefetch, QuerySet
from django.db.models.functions import Coalesce

from memory.models import Message
from serving.models import Reply, Step, Surfacing, Turn


@dataclass(frozen=True)
class Entry:
    message: Message
    turn: Turn | None = None
    reply: Reply | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def is_users(self) -> bool:
        return self.message.role == Message.Role.USER

    @property
    def unanswered(self) -> bool:
        return self.reply.broken_off if self.reply else self.is_users

    @property
    def surfacings(self) -> list[Surfacing]:
        rows = self.turn.surfacings.all() if self.turn else []
        return sorted(rows, key=lambda row: (row.place is None, row.place or 0))

    @property
    def calls(self) -> list[Step]:
        return [step for step in self.steps if not step.message_id]


def newest_first(session_id: int) -> QuerySet[Message]:
    """The messages that begin an entry. One that had to wait stands where its turn began."""
    return (
        Message.objects.filter(session=session_id, chat_step=None)
        .annotate(begun_at=Coalesce(Max("turns__created_at"), "created_at"))
        .order_by("-begun_at", "-pk")
    )


def entries(messages: Iterable[Message]) -> list[Entry]:
    """In the order given, and in the same few queries for any number."""
    messages = list(messages)
    turns = Turn.objects.filter(message__in=messages).select_related("chat_reply")
    turns = turns.prefetch_related(
        Prefetch("surfacings", Surfacing.objects.select_related("memory")),
        Prefetch("chat_reply__steps", Step.objects.select_related("message")),
    )
    # A message that was tried again has several turns, and its one reply is with the last that ran.
    last_turns = {
        turn.message_id: turn for turn in sorted(turns, key=lambda turn: hasattr(turn, "chat_reply"))
    }
    return [_entry(message, last_turns.get(message.pk)) for message in messages]


def _entry(message: Message, turn: Turn | None) -> Entry:
    reply = getattr(turn, "chat_reply", None)
    return Entry(message, turn, reply, list(reply.steps.all()) if reply else [])
