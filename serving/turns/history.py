"""The last few exchanges of a session, since it last closed."""

from dataclasses import dataclass, field

from django.db import connection

from identity.models import Soul
from memory.forgetting import marks
from memory.models import Message, Session

# A memory stays for this many turns after the last message that called for it.
FADES_AFTER = 3
READ_CHARS = 1200
# Opens the key of a message until it has a reply, so that the database knows a retry of it.
UNANSWERED = "unanswered:"
_SPEAKERS = (Message.Role.USER.value, Message.Role.ASSISTANT.value)
_MOST_ROWS = 60
# In SQL, since building this query took as long as all the rest of the pre-pass.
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
    ORDER BY said.id DESC LIMIT {_MOST_ROWS}
"""


@dataclass(frozen=True)
class Place:
    """Where a message is said. The agent still has the session's messages after `closed_through`."""

    session_id: int = -1
    project: str = ""
    closed_through: int = 0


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


def locate(soul: Soul, session_id: int | None) -> Place:
    if session_id is None:
        return Place()
    found = Session.objects.filter(soul=soul, pk=session_id).values_list("pk", "project", "closed_through")
    return next((Place(*row) for row in found), Place())


def recent(soul: Soul, session_id: int | None) -> list[Exchange]:
    """The latest first. One query, since this runs ahead of every reply."""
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
        elif turn or not key.startswith(UNANSWERED):
            exchange, reply = exchanges.setdefault(pk, Exchange(text, reply, turn is not None)), ""
            if shown[0]:
                exchange.shown.append(Shown(shown[0], marks.strip(shown[1]), *shown[2:]))
    return [*exchanges.values(), *([Exchange(reply=reply)] if reply else [])][:FADES_AFTER]
