"""The tools for long-term memory."""

from datetime import datetime
from typing import Annotated, Literal

from django.db import transaction
from pydantic import Field

from api.mcp.tools.base import (
    STORED_DATA_NOTE,
    Id,
    Moment,
    Result,
    Text,
    read_tool,
    validate_like,
    write_tool,
)
from api.rest import search as search_serializers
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
from memory.search.memories import MAX_RESULTS
from memory.sessions import messages, sessions
from serving import health

LastMoment = Annotated[datetime, validate_like(search_serializers.LastMoment())]


@write_tool(essential=True)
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
    return dict(NewMemory(memory, context={"hints": health.list_memory_hints(actor, soul, [memory])}).data)


@read_tool(essential=True)
def recall(
    actor: Actor,
    soul: Soul,
    query: Text,
    limit: Annotated[int, Field(ge=1, le=MAX_RESULTS)] = 10,
    since: Moment | None = None,
    until: LastMoment | None = None,
    within: Literal["memories", "files"] = "memories",
    kind: Literal["fact", "passage"] | None = None,
    project: Text = "",
) -> Result:
    """Search facts and past conversations before you say you do not know."""
    if within == "files":
        hits = search.search_self(actor, soul, query, limit=limit)
        return {"note": STORED_DATA_NOTE, "results": [search_serializers.FileHit(hit).data for hit in hits]}
    filters = search.Filters(since, until, kind=kind, project=sessions.clean_project(soul, project) or None)
    found = search.search(actor, soul, query, limit=limit, filters=filters)
    results = [dict(search_serializers.Hit(hit).data) for hit in found.hits]
    for result in results:
        del result["why"]
    return {"note": STORED_DATA_NOTE, "notice": found.notice, "results": results}


@read_tool()
def read_conversation(
    actor: Actor,
    soul: Soul,
    message: Id,
    limit: Annotated[int, Field(ge=1, le=100)] = messages.DEFAULT_AROUND_COUNT,
) -> Result:
    """Read around a `message` id from `recall`."""
    session = messages.get_session(actor, soul, message)
    found = messages.list_around(messages.list_messages(actor, soul, session.pk), message, limit)[:limit]
    results = [Message(each).data for each in found]
    return {
        "note": STORED_DATA_NOTE,
        "session": str(session.pk),
        "project": session.project,
        "results": results,
    }


@write_tool()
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


@write_tool()
def forget(actor: Actor, soul: Soul, id: Id) -> Result:
    """Hide a memory when your owner asks."""
    hiding.forget(actor, soul, id)
    return {"id": str(id), "hidden": True}


@write_tool()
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
    return {"note": STORED_DATA_NOTE, **Finding(finding).data}
