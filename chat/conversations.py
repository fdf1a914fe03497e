"""The owner's actions in the chat. A conversation is a session, and each message is a turn."""

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Left

from chat import replies, reply_loop, transcript
from identity.actors import Actor
from identity.errors import Archived, Conflict
from identity.models import Soul
from inference.llm import routes
from inference.models import Route
from memory.models import Message, Session
from memory.sessions import sessions
from serving import turns
from serving.models import Reply
from textlib import digests

KEY_PREFIX = "chat:"
TITLE_CHARS = 100


def find_route() -> Route | None:
    return routes.find(Route.Name.CONVERSATION)


def require_route() -> Route:
    if found := find_route():
        return found
    raise Conflict("Chat has no language model. An admin can set one up.", code="no_route")


def list_conversations(actor: Actor, soul: Soul) -> QuerySet[Session]:
    """List the sessions begun in the chat, latest first, annotated with their `opening` words."""
    actor.require_owner(soul)
    opening = Message.objects.filter(session=OuterRef("pk")).values(words=Left("text", TITLE_CHARS))[:1]
    rows = sessions.list_sessions(actor, soul).filter(key__startswith=KEY_PREFIX).defer("summary", "handoff")
    return rows.annotate(opening=Subquery(opening)).order_by("-active_at", "-pk")


def begin(actor: Actor, soul: Soul, message: str, key: str) -> Session:
    """Create the conversation for a first message, which `send` then stores. Idempotent by `key`."""
    _require_can_chat(actor, soul)
    sessions.validate_text(message)
    return sessions.start(actor, soul, KEY_PREFIX + key)[0]


def send(actor: Actor, soul: Soul, session_id: int, message: str, key: str) -> None:
    """Store the message and start its reply. Idempotent by `key`.

    If this raises `turns.Busy`, the message is still stored, and `retry` answers it.
    """
    route = _require_can_chat(actor, soul)
    session = get(actor, soul, session_id)
    key = digests.hash_text(f"{session_id} {key} {message}")
    waiting = _find_unanswered(session)
    if waiting and waiting.text == message:
        _answer_again(actor, soul, waiting, route)
    elif not session.messages.filter(key=key).exists():
        _answer(actor, soul, session_id, message, route, message_key=key, request_key=key)


def retry(actor: Actor, soul: Soul, session_id: int) -> None:
    """Answer the last message, if it has no complete reply. Tools that have run are not run again."""
    route = _require_can_chat(actor, soul)
    if waiting := _find_unanswered(get(actor, soul, session_id)):
        _answer_again(actor, soul, waiting, route)


def _find_unanswered(session: Session) -> Message | None:
    last = transcript.load_entries(transcript.list_newest_first(session.pk)[:1])
    return last[0].message if last and last[0].unanswered else None


def _answer_again(actor: Actor, soul: Soul, message: Message, route: Route) -> None:
    attempt = f"{message.pk} after {message.turns.count()}"
    _answer(
        actor, soul, message.session_id, message.text, route, message_key=message.key, request_key=attempt
    )


def _answer(
    actor: Actor, soul: Soul, session_id: int, text: str, route: Route, *, message_key: str, request_key: str
) -> None:
    turn = turns.start(
        actor, soul, session_id, text, lease=replies.LEASE_TIME, message_key=message_key, key=request_key
    )
    if not turn.replayed:
        reply_loop.launch(replies.begin(turn), route)


def _require_can_chat(actor: Actor, soul: Soul) -> Route:
    actor.require_owner(soul)
    if soul.archived_at:
        raise Archived(soul.name)
    return require_route()


def get(actor: Actor, soul: Soul, session_id: int) -> Session:
    """Return any session of the soul, after failing a reply whose thread has died."""
    actor.require_owner(soul)
    replies.end_abandoned(replies.list_abandoned().filter(turn__soul=soul, turn__session=session_id))
    return sessions.get(actor, soul, session_id)


def find_running_reply(actor: Actor, soul: Soul, session_id: int) -> Reply | None:
    actor.require_owner(soul)
    return replies.list_running().filter(turn__soul=soul, turn__session=session_id).first()


def stop(actor: Actor, soul: Soul, session_id: int) -> None:
    if reply := find_running_reply(actor, soul, session_id):
        replies.interrupt(actor, reply, Reply.State.STOPPED, "You stopped it.")


def close(actor: Actor, soul: Soul, session_id: int) -> None:
    """Close the session, which summarizes it and has the `batch` route extract its facts."""
    stop(actor, soul, session_id)
    sessions.close(actor, soul, session_id)
