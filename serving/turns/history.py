"""Read a session's last few exchanges, since the session last closed."""

from dataclasses import dataclass, field

from django.db import connection

from identity.models import Soul
from memory.forgetting import marks
from memory.models import Message, Session

# A memory keeps surfacing for this many turns after the last message that matched it.
FADES_AFTER_TURNS = 3
READ_CHARS = 1200
# Prefixes a message's key until the message has a reply, so that a unique constraint detects a retry.
UNANSWERED_PREFIX = "unanswered:"
_SPEAKERS = (Message.Role.USER.value, Message.Role.ASSISTANT.value)
_MAX_ROWS = 60
# Raw SQL, because building this query in the ORM takes as long as the rest of the pre-pass.
_RECENT = f"""
    SELECT said.id, said.role, said.key, substr(said.text, 1, {READ_CHARS}), turn.id, shown.place,
        shown.memory_id, substr(memory.text, 1, {READ_CHARS}), shown.age, shown.cited
    FROM memory_message said
    JOIN memory_session session ON session.id = said.session_id
    LEFT JOIN serving_turn turn ON turn.message_id = said.id
    LEFT JOIN serving_surfacing shown ON shown.turn_id = turn.id
    LEFT JOIN memory_memory memory ON memory.id = shown.memory_id
    WHERE said.owner_id = %s AND session.soul_id = %s AND said.session_id = %s
        AND said.id > session.closed_through AND said.role IN (%s, %s)
    ORDER BY said.id DESC LIMIT {_MAX_ROWS}
"""


@dataclass(frozen=True)
class SessionPosition:
    """A message's session and project. The agent's context still has the messages after `closed_through`."""

    session_id: int = -1
    project: str = ""
    closed_through: int = 0


@dataclass(frozen=True)
class ShownMemory:
    memory_id: int
    text: str
    age: int
    cited: bool


@dataclass
class Exchange:
    message: str = ""
    reply: str = ""
    was_turn: bool = False
    shown: list[ShownMemory] = field(default_factory=list)
    """The memories that surfaced, best first."""


def locate(soul: Soul, session_id: int | None) -> SessionPosition:
    if session_id is None:
        return SessionPosition()
    found = Session.objects.filter(soul=soul, pk=session_id).values_list("pk", "project", "closed_through")
    return next((SessionPosition(*row) for row in found), SessionPosition())


def list_recent(soul: Soul, session_id: int | None) -> list[Exchange]:
    """List the recent exchanges, latest first, in one query, since this runs before every reply."""
    if session_id is None:
        return []
    with connection.cursor() as cursor:
        cursor.execute(_RECENT, [soul.owner_id, soul.pk, session_id, *_SPEAKERS])
        rows = cursor.fetchall()
    exchanges: dict[int, Exchange] = {}
    reply = ""
    for pk, role, key, text, turn, _, *shown in sorted(rows, key=lambda r: (-r[0], r[5] or 0)):
        text = marks.strip(text)
        if role == Message.Role.ASSISTANT:
            reply = reply or text
        elif turn or not key.startswith(UNANSWERED_PREFIX):
            exchange = exchanges.setdefault(pk, Exchange(text, reply, turn is not None))
            reply = ""
            memory_id, memory_text, age, cited = shown
            if memory_id:
                exchange.shown.append(ShownMemory(memory_id, marks.strip(memory_text), age, cited))
    recent = list(exchanges.values())
    if reply:
        recent.append(Exchange(reply=reply))
    return recent[:FADES_AFTER_TURNS]
