"""The tools that run a turn."""

from typing import Annotated, Any

from api.mcp.tools.base import Id, Result, Text, describe_array, write_tool
from api.rest.turns import Citations, describe_started_turn, finish_and_describe_turn
from identity.actors import Actor
from identity.models import Soul
from memory.sessions import sessions
from serving import turns
from serving.interfaces import Interface


@write_tool()
def start_turn(
    actor: Actor,
    soul: Soul,
    message: Text,
    session_id: Id | None = None,
    project: Text = "",
    known_digest: Text = "",
    *,
    request_key: str | None = None,
) -> Result:
    """Store the user's exact message and get memories, unless they came with it. Then `finish_turn`.
    `known_digest`: the last `digest`.
    """
    session_id = session_id or turns.find_waiting_session(actor, soul, message)
    if session_id is None:
        # A repeated request must find the session that the first one opened.
        key = f"turn:{request_key}" if request_key else ""
        session_id = sessions.start(actor, soul, key, project)[0].pk
    turn = turns.start(actor, soul, session_id, message, key=request_key, interface=Interface.MCP)
    return {
        **describe_started_turn(actor, soul, turn, Interface.MCP, known_digest),
        "session_id": str(session_id),
    }


@write_tool(prepares=True)
def finish_turn(
    actor: Actor,
    soul: Soul,
    session_id: Id,
    turn_id: Id,
    reply: Text,
    cited: Annotated[Any, describe_array({"type": "string"})] = None,
) -> Result:
    """End a turn. `cited`: ids of memories used."""
    ids = None if cited is None else Citations().to_internal_value(cited)
    return finish_and_describe_turn(actor, soul, session_id, turn_id, reply, ids)


TOOLS = (start_turn, finish_turn)
