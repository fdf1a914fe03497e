"""Add a batch of messages to a session, and list a session's messages."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import QuerySet

from identity import jobs
from identity.actors import Actor
from identity.errors import Invalid, NotFound, Refusal
from identity.models import Soul
from memory.models import Memory, Message, Session
from memory.sessions import appending, sessions

MAX_BATCH_SIZE = 1000
DEFAULT_AROUND_COUNT = 11
"""How many messages are listed around a message by default, that message included."""


@dataclass(frozen=True)
class NewMessage:
    role: str
    text: str
    key: str = ""
    occurred_at: datetime | None = None


def require_one_batch(messages: Sized) -> None:
    if len(messages) > MAX_BATCH_SIZE:
        raise Invalid(
            f"At most {MAX_BATCH_SIZE:,} messages can be sent at once, and this is {len(messages):,}. "
            "Send parts."
        )


def add_all(
    actor: Actor, soul: Soul, session_id: int, messages: Sequence[NewMessage]
) -> list[tuple[Message, list[Memory]]]:
    """Store all of `messages` or none. Return each with the facts that it asked to have remembered."""
    actor.require_writer(soul)
    require_one_batch(messages)
    checked = [_read_new_message(soul, message, number) for number, message in enumerate(messages, start=1)]
    checked = sessions.prepare(actor, soul, session_id, checked)
    with sessions.locked(actor, soul, session_id) as session, jobs.deduplicated():
        keys = {said.key for said in checked if said.key}
        known = {message.key: message for message in session.messages.filter(key__in=keys).exclude(key="")}
        new, taken = {}, set(known)
        for position, said in enumerate(checked):
            if not said.key or said.key not in taken:
                new[position] = said
                taken.add(said.key)
        added = dict(zip(new, sessions.append(actor, session, list(new.values())), strict=True))
    known |= {message.key: message for message, _ in added.values()}
    return [added.get(position) or (known[said.key], []) for position, said in enumerate(checked)]


def _read_new_message(soul: Soul, message: NewMessage, number: int) -> appending.PreparedMessage:
    try:
        said = appending.read_message(soul, message.role, message.text)
        return replace(said, key=sessions.validate_key(message.key), occurred_at=message.occurred_at)
    except Refusal as refusal:
        raise type(refusal)(f"Message {number}: {refusal.message}") from refusal


def list_messages(actor: Actor, soul: Soul, session_id: int) -> QuerySet[Message]:
    session = sessions.get(actor, soul, session_id)
    # Adding passages also hides the off-the-record text in messages that release 0.2.0 stored.
    sessions.add_passages(session)
    return session.messages.all()


def get_session(actor: Actor, soul: Soul, message_id: int) -> Session:
    session = sessions.list_sessions(actor, soul).filter(messages=message_id).first()
    if session is None:
        raise NotFound(f"There is no message {message_id}. Search for it: a passage gives its `message`.")
    return session


def list_around(messages: QuerySet[Message], message_id: int, count: int) -> QuerySet[Message]:
    """Drop the earliest of `messages`, so that `message_id` is in the middle of the first `count`."""
    earlier = messages.filter(pk__lte=message_id).order_by("-pk").values_list("pk", flat=True)
    ids = list(earlier[: count // 2 + count % 2])
    if message_id not in ids:
        raise NotFound(f"This session has no message {message_id}. A passage gives its session and message.")
    return messages.filter(pk__gte=ids[-1])
