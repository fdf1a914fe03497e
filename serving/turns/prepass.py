"""What a message calls for: a query, an effort and a few memories. It stores nothing."""

from dataclasses import dataclass, field

from identity.actors import Actor
from identity.models import Soul
from memory import search, sentences, sessions
from memory.models import Memory, Session


@dataclass(frozen=True)
class Preview:
    query: str
    effort: str
    memories: list[Memory]
    ages: dict[int, int] = field(default_factory=dict)


def preview(actor: Actor, soul: Soul, message: str, session_id: int | None = None) -> Preview:
    actor.require_reader(soul)
    session = None if session_id is None else sessions.get(actor, soul, session_id)
    return run(actor, soul, sessions.checked_message("user", message).text, session)


def run(actor: Actor, soul: Soul, text: str, session: Session | None) -> Preview:
    query = sentences.shortened(text, 600)
    hits = search.search(
        actor, soul, query, limit=5, credit=False, filters=search.Filters(archived=False)
    ).hits
    return Preview(
        query, "medium", [hit.memory for hit in hits if hit.matched > 0.3 or (hit.similarity or 0) > 0.35]
    )
