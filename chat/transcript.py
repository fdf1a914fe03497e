"""Load a session for the chat: each message with the turn and the reply that it led to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Max, Prefetch, QuerySet
from django.db.models.functions import Coalesce

from memory.models import Message
from serving.models import Reply, Step, Surfacing, Turn


@dataclass(frozen=True)
class TranscriptEntry:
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


def list_newest_first(session_id: int) -> QuerySet[Message]:
    """List the messages that start an entry. One that had to wait is ordered by its turn's start."""
    return (
        Message.objects.filter(session=session_id, chat_step=None)
        .annotate(begun_at=Coalesce(Max("turns__created_at"), "created_at"))
        .order_by("-begun_at", "-pk")
    )


def load_entries(messages: Iterable[Message]) -> list[TranscriptEntry]:
    """Build an entry for each message, in the order given, with a fixed number of queries."""
    messages = list(messages)
    turns = Turn.objects.filter(message__in=messages).select_related("chat_reply")
    turns = turns.prefetch_related(
        Prefetch("surfacings", Surfacing.objects.select_related("memory")),
        Prefetch("chat_reply__steps", Step.objects.select_related("message")),
    )
    # A retried message has several turns, and its one reply belongs to the last turn that ran.
    last_turns = {
        turn.message_id: turn for turn in sorted(turns, key=lambda turn: hasattr(turn, "chat_reply"))
    }
    return [_build_entry(message, last_turns.get(message.pk)) for message in messages]


def _build_entry(message: Message, turn: Turn | None) -> TranscriptEntry:
    reply = getattr(turn, "chat_reply", None)
    return TranscriptEntry(message, turn, reply, list(reply.steps.all()) if reply else [])
