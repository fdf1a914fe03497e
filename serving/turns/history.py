"""The last few exchanges of a session, since it last closed."""

from dataclasses import dataclass, field

from django.db.models import F
from django.db.models.functions import Left

from identity.models import Soul
from memory.models import Message

# A memory stays for this many turns after the last message that called for it.
FADES_AFTER = 3
READ_CHARS = 1200
# Opens the key of a message until it has a reply, so that the database knows a retry of it.
UNANSWERED = "unanswered:"
_SPEAKERS = (Message.Role.USER, Message.Role.ASSISTANT)
_MOST_ROWS = 60


@dataclass(frozen=True)
class Shown:
    memory_id: int
    text: str
    age: int
    cited: bool


@dataclass
class Exchange:
    message: str = ""
    reply: str = ""
    was_turn: bool = False
    shown: list[Shown] = field(default_factory=list)
    """The best first."""


def recent(soul: Soul, session_id: int | None) -> list[Exchange]:
    """The latest first. One query, since this runs ahead of every reply."""
    if session_id is None:
        return []
    rows = (
        Message.objects.filter(
            session=session_id, session__soul=soul, pk__gt=F("session__closed_through"), role__in=_SPEAKERS
        )
        .order_by("-pk")
        .values_list(
            *("pk", "role", "key", Left("text", READ_CHARS), "turns", "turns__surfacings__place"),
            *("turns__surfacings__memory", Left("turns__surfacings__memory__text", READ_CHARS)),
            *("turns__surfacings__age", "turns__surfacings__cited"),
        )
    )
    exchanges: dict[int, Exchange] = {}
    reply = ""
    for pk, role, key, text, turn, _, *shown in sorted(rows[:_MOST_ROWS], key=lambda r: (-r[0], r[5] or 0)):
        if role == Message.Role.ASSISTANT:
            reply = reply or text
        elif turn or not key.startswith(UNANSWERED):
            exchange, reply = exchanges.setdefault(pk, Exchange(text, reply, turn is not None)), ""
            if shown[0]:
                exchange.shown.append(Shown(*shown))
    return [*exchanges.values(), *([Exchange(reply=reply)] if reply else [])][:FADES_AFTER]
