"""The tools that run a turn."""

from typing import Annotated, Any

from identity.actors import Actor
from identity.models import Soul
from memory import sessions
from serving import turns
from serving.api.turns import Citations, finished, started
from serving.mcp.tools.base import Id, Result, Text, about, listed_as, writing


@writing()
def start_turn(
    actor: Actor,
    soul: Soul,
    message: Annotated[Text, about("What the user has just said, word for word.")],
    session_id: Annotated[Id | None, about("From the last turn, or if you were told it.")] = None,
    project: Annotated[Text, about("Without `session_id`: the project of the session to open.")] = "",
    *,
    request_key: str | None = None,
) -> Result:
    """Store the user's message, and get the memories that bear on it, with your working memory.

    It follows the conversation, so "tell me more" works. Call `finish_turn` with your reply: until then,
    other turns are told that you are busy. Skip both if memories already came with the message.
    """
    session_id = session_id or turns.waiting_session(actor, soul, message)
    if session_id is None:
        # A repeated request must find the session that the first one opened.
        key = f"turn:{request_key}" if request_key else ""
        session_id = sessions.start(actor, soul, key, project)[0].pk
    turn = turns.start(actor, soul, session_id, message, key=request_key)
    return {**started(actor, soul, turn), "session_id": str(session_id)}


@writing(repeatable=True)
def finish_turn(
    actor: Actor,
    soul: Soul,
    session_id: Id,
    turn_id: Annotated[Id, about("The `id` that `start_turn` gave.")],
    reply: Annotated[Text, about("Your reply to the user.")],
    cited: Annotated[Any, listed_as({"type": "string"}), about("Ids of the memories that you used.")] = None,
) -> Result:
    """End a turn: store your reply, and credit the memories that it rested on, so that they last."""
    ids = None if cited is None else Citations().to_internal_value(cited)
    return finished(actor, soul, session_id, turn_id, reply, ids)


TOOLS = (start_turn, finish_turn)
