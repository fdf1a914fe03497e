"""Starting a turn and finishing it."""

import hashlib
from collections.abc import Collection
from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from identity import limits
from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.models import Soul
from memory import importance, sessions
from memory.models import Memory, Message, Session
from serving.models import Receipt
from serving.models.turns import Surfacing, Turn
from serving.turns import lock, prepass

MOST_CITED = 1000
_ATTEMPTS = 3


def start(
    actor: Actor,
    soul: Soul,
    session_id: int,
    message: str,
    *,
    by_hook: bool = False,
    lease: timedelta = lock.LEASE,
    key: str | None = None,
) -> Turn:
    """Store the message, take the lock and surface memories. Under one `key` there is one turn.

    Call it outside any transaction: it may ask a model, and the message must outlast a `Busy`.
    """
    actor.require_writer(soul)
    said = sessions.checked_message(Message.Role.USER, message)
    turn = Turn(owner_id=soul.owner_id, soul=soul, by_hook=by_hook, key=_digest_of_key(actor, key))
    if earlier := _repeated(turn, session_id, said):
        return earlier
    for _ in range(_ATTEMPTS - 1):
        try:
            return _attempt(actor, turn, session_id, said, lease)
        except IntegrityError:
            # Another session took the lock first, or a memory that was to surface has been erased.
            turn.pk = None
    return _attempt(actor, turn, session_id, said, lease)


def _attempt(actor: Actor, turn: Turn, session_id: int, said: sessions.Said, lease: timedelta) -> Turn:
    found = prepass.run(actor, turn.soul, said.text, sessions.get(actor, turn.soul, session_id))
    with sessions.locked(actor, turn.soul, session_id) as session:
        if earlier := _repeated(turn, session_id, said):
            return earlier
        turn.message = _stored(actor, session, said, turn.by_hook)
        if holder := lock.holder(session, by_hook=turn.by_hook):
            _keep_waiting(turn.message, holder)
        else:
            turn.session, turn.closings, turn.held_until = session, session.closings, timezone.now() + lease
            turn.query, turn.effort = found.query, found.effort
            turn.save()
            Surfacing.objects.bulk_create(
                Surfacing(
                    owner_id=turn.owner_id,
                    turn=turn,
                    memory=memory,
                    place=place,
                    age=found.ages.get(memory.pk, 0),
                )
                for place, memory in enumerate(found.memories)
            )
    if holder:
        raise lock.Busy(holder)
    return turn


def _stored(actor: Actor, session: Session, said: sessions.Said, by_hook: bool) -> Message:
    if waiting := session.messages.filter(key=_waiting_key(said.text)).exclude(key="").first():
        sessions.wake(actor, session)
        waiting.key = ""
        waiting.save(update_fields=["key"])
        return waiting
    return sessions.append(actor, session, said)[0]


def _keep_waiting(message: Message, holder: Turn) -> None:
    message.key = _waiting_key(message.text)
    message.save(update_fields=["key"])


def _waiting_key(text: str) -> str:
    return f"waiting:{_digest(text)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _digest_of_key(actor: Actor, key: str | None) -> str:
    if key is None:
        return ""
    key = limits.checked_line(key, "An Idempotency-Key", Receipt.KEY_CHARS)
    return _digest(f"{actor.token.pk if actor.token else ''} {key}")


def _repeated(turn: Turn, session_id: int, said: sessions.Said) -> Turn | None:
    if not turn.key:
        return None
    earlier = turn.soul.turns.filter(key=turn.key).exclude(key="").select_related("message").first()
    if earlier:
        if (earlier.session_id, earlier.message.text) != (session_id, said.text):
            raise Conflict(
                "This Idempotency-Key was used for another request. Send a new key.",
                code="idempotency_key_reused",
            )
        earlier.replayed = True
    return earlier


def surfaced(turn: Turn) -> list[Memory]:
    """The best first. For many turns, prefetch `surfacings__memory`."""
    rows = turn.surfacings.all()
    if "surfacings" not in getattr(turn, "_prefetched_objects_cache", ()):
        rows = rows.select_related("memory")
    return [row.memory for row in rows if row.place is not None]


def finish(
    actor: Actor, soul: Soul, session_id: int, turn_id: int, reply: str, cited: Collection[int] = ()
) -> Turn:
    """Store the reply, credit each cited memory once, and free the lock. It may come late, or again.

    A blank reply stores nothing. An id that is not one of the soul's memories is passed over.
    """
    actor.require_writer(soul)
    said = sessions.checked_message(Message.Role.ASSISTANT, reply) if reply.strip() else None
    with sessions.locked(actor, soul, session_id) as session:
        if not (turn := session.turns.filter(pk=turn_id).first()):
            raise NotFound(f"Session {session_id} has no turn {turn_id}. Use the id that starting it gave.")
        if said and not turn.reply_id:
            turn.reply = sessions.append(actor, session, said)[0]
        elif said and not session.messages.filter(pk__gte=turn.reply_id, role=said.role, text=said.text):
            sessions.append(actor, session, said)
        _credit(soul, turn, list(cited)[:MOST_CITED])
        turn.held_until = None
        turn.save(update_fields=["reply", "held_until"])
    return turn


def _credit(soul: Soul, turn: Turn, cited: list[int]) -> None:
    if not cited:
        return
    credited = turn.surfacings.filter(cited=True).values("memory")
    new = list(soul.memories.filter(pk__in=cited).exclude(pk__in=credited).values_list("pk", flat=True))
    importance.cite(soul, new)
    Surfacing.objects.bulk_create(
        [Surfacing(owner_id=soul.owner_id, turn=turn, memory_id=pk, cited=True) for pk in new],
        update_conflicts=True,
        update_fields=["cited"],
        unique_fields=["turn", "memory"],
    )
