"""The tools for long-term memory."""

from datetime import datetime
from typing import Annotated, Literal

from django.db import transaction
from pydantic import Field

from api.mcp.tools.base import RECORDS, Id, Moment, Result, Text, like, reading, writing
from api.rest import search as searching
from api.rest.curation import Finding
from api.rest.memories import Memory, NewMemory
from api.rest.sessions import Message
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from memory import search
from memory.curation import findings
from memory.forgetting import hiding
from memory.memories import memories
from memory.search.memories import MOST_RESULTS
from memory.sessions import messages, sessions
from serving import health

LastMoment = Annotated[datetime, like(searching.LastMoment())]


@writing(essential=True)
def remember(
    actor: Actor,
    soul: Soul,
    text: Text,
    occurred_at: Moment | None = None,
    source: Text = "",
    project: Text = "",
    session_id: Id | None = None,
) -> Result:
    """Store a lasting, self-contained fact on your owner or work. To-dos: `set_goal`."""
    # The stdio bridge adds `session_id`. If the owner has erased that session, store the fact without it.
    session = soul.sessions.filter(pk=session_id).first() if session_id else None
    fact = memories.Fact(text, occurred_at, source, project)
    [memory] = memories.remember(actor, soul, [fact], during=session)
    return dict(NewMemory(memory, context={"hints": health.hints_for_memories(actor, soul, [memory])}).data)


@reading(essential=True)
def recall(
    actor: Actor,
    soul: Soul,
    query: Text,
    limit: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 10,
    since: Moment | None = None,
    until: LastMoment | None = None,
    within: Literal["memories", "files"] = "memories",
    kind: Literal["fact", "passage"] | None = None,
    project: Text = "",
) -> Result:
    """Search facts and past conversations before you say you do not know."""
    if within == "files":
        hits = search.search_self(actor, soul, query, limit=limit)
        return {"note": RECORDS, "results": [searching.FileHit(hit).data for hit in hits]}
    filters = search.Filters(since, until, kind=kind, project=sessions.checked_project(soul, project) or None)
    found = search.search(actor, soul, query, limit=limit, filters=filters)
    results = [dict(searching.Hit(hit).data) for hit in found.hits]
    for result in results:
        del result["why"]
    return {"note": RECORDS, "notice": found.notice, "results": results}


@reading()
def read_conversation(
    actor: Actor,
    soul: Soul,
    message: Id,
    limit: Annotated[int, Field(ge=1, le=100)] = messages.AROUND,
) -> Result:
    """Read around a `message` id from `recall`."""
    session = messages.get_session(actor, soul, message)
    found = messages.start_around(messages.listing(actor, soul, session.pk), message, limit)[:limit]
    results = [Message(each).data for each in found]
    return {"note": RECORDS, "session": str(session.pk), "project": session.project, "results": results}


@writing()
@transaction.atomic
def correct_memory(
    actor: Actor,
    soul: Soul,
    id: Id,
    text: Text | None = None,
    occurred_at: Moment | None = None,
    archived: bool | None = None,
) -> Result:
    """Correct or archive a wrong memory."""
    if (text, occurred_at, archived) == (None, None, None):
        raise Invalid("Give `text` or `occurred_at` to correct it, or `archived`.")
    memory = memories.correct(actor, soul, id, text, occurred_at)
    if archived is not None:
        memory = memories.set_archived(actor, soul, id, archived)
    return dict(Memory(memory).data)


@writing()
def forget(actor: Actor, soul: Soul, id: Id) -> Result:
    """Hide a memory when your owner asks."""
    hiding.forget(actor, soul, id)
    return {"id": str(id), "hidden": True}


@writing()
def curate(
    actor: Actor,
    soul: Soul,
    id: Id,
    verdict: Text,
    prefer: Id | None = None,
    text: Text = "",
) -> Result:
    """Give a `look_up` finding one of its `verdicts`, or `undo`. `prefer`: id to keep."""
    if verdict == "undo":
        finding = findings.undo(actor, soul, id)
    else:
        finding = findings.judge(actor, soul, id, verdict, prefer, text)
    return {"note": RECORDS, **Finding(finding).data}
