"""The registry of tools. They are plain functions: `get(name).run(actor, soul, arguments)` needs no MCP."""

from api.mcp.tools import (
    background,
    files,
    first_meeting,
    goals_and_sessions,
    listings,
    memories,
    proposals,
    relationship,
    turns,
)
from api.mcp.tools.base import Offset, Result, Text, Tool, read_tool
from identity.actors import Actor
from identity.errors import NotFound, Refusal
from identity.models import Soul
from serving import self_knowledge
from serving.interfaces import is_read_only
from serving.self_knowledge import sources

# A service's error names the next step without naming a tool. This maps its words to the tool to call.
_NEXT_STEPS = {
    "send a proposal": "Call `propose` with that path, your change and a reason.",
    "read it again": "`read_file` gives its text, and the revision to send as `base_revision`.",
    "read the file again": "`read_file` gives its present text.",
    "list the": "`look_up` lists them.",
    "there is no session": "Without `session_id`, `close_session` opens one.",
    "there is no finding": "`look_up` lists the findings that wait.",
    "record it first": "`observe` records one.",
    "search for it": "`recall` searches.",
    "withdraw some": "`look_up` lists the pending ones, and `withdraw_proposal` takes one back.",
    "archive this one": "`correct_memory` does that, with `archived`.",
    "undo that first": "`curate` does that, with the verdict `undo`.",
}


@read_tool()
def describe_myself(
    actor: Actor,
    soul: Soul,
    search: Text = "",
    path: Text = "",
    offset: Offset = 0,
) -> Result:
    """Call before you say how you work. Arguments read your docs."""
    if search:
        return sources.search(actor, soul, search, prefix=path.lstrip("/"))
    if not path:
        return self_knowledge.describe(actor, soul, ALL)
    folder = f"{path}/".replace("//", "/").lstrip("/")
    if inside := sources.list_paths(actor, soul, prefix=folder):
        return {"paths": inside}
    return {"path": path, **files.build_text_page(sources.read(actor, soul, path), offset)}


ALL: dict[str, Tool] = {
    tool.name: tool
    for tool in (
        files.bootstrap,
        files.read_file,
        files.write_file,
        listings.look_up,
        *proposals.TOOLS,
        first_meeting.first_meeting,
        *relationship.TOOLS,
        *turns.TOOLS,
        *background.TOOLS,
        memories.remember,
        memories.recall,
        memories.read_conversation,
        memories.correct_memory,
        memories.forget,
        memories.curate,
        goals_and_sessions.set_goal,
        goals_and_sessions.set_reminder,
        goals_and_sessions.close_session,
        describe_myself,
    )
}


def list_usable(actor: Actor, soul: Soul) -> list[Tool]:
    """List an actor's tools. Clients cache the list for a session, so it depends only on lasting state."""
    allowed = [tool for tool in ALL.values() if not (tool.writes and is_read_only(actor))]
    return [tool for tool in allowed if tool.is_usable(actor, soul)]


def get(name: str) -> Tool:
    if name not in ALL:
        raise NotFound(f"There is no such tool. There are: {', '.join(ALL)}.")
    return ALL[name]


def format_refusal(refusal: Refusal) -> str:
    steps = [step for words, step in _NEXT_STEPS.items() if words in refusal.message.lower()]
    return " ".join([refusal.message, *steps, f"({refusal.code})"])
