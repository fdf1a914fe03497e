"""Start and finish a turn."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from identity import masking
from identity.actors import Actor
from identity.errors import NotFound
from identity.models import Soul
from memory.forgetting import hiding, marks
from memory.memories import importance
from memory.models import Memory, Message, Session
from memory.sessions import appending, sessions
from serving import request_keys
from serving.interfaces import Interface
from serving.models import Surfacing, Turn
from serving.turns import lock, prepass
from serving.turns.history import UNANSWERED_PREFIX
from textlib import digests

MAX_CITED = 1000
_RETRIES = 3


@dataclass(frozen=True)
class _Request:
    actor: Actor
    soul: Soul
    session_id: int
    said: appending.PreparedMessage
    by_hook: bool
    lease: timedelta
    key: str
    interface: Interface


def start(
    actor: Actor,
    soul: Soul,
    session_id: int,
    message: str,
    *,
    by_hook: bool = False,
    lease: timedelta = lock.LEASE_TIME,
    message_key: str = "",
    key: str | None = None,
    interface: Interface = Interface.REST,
) -> Turn:
    """Store the message, take the lock and surface memories. Idempotent by `key`.

    Call outside any transaction: this may call an LLM, and the message must stay stored if `Busy` is raised.
    """
    actor.require_writer(soul)
    said = appending.read_message(soul, Message.Role.USER, message)
    if key is not None:
        key = digests.hash_text(f"{actor.token and actor.token.pk} {request_keys.validate(key)}")
    message_key = sessions.validate_key(message_key)
    if not message_key and not by_hook:
        message_key = UNANSWERED_PREFIX + digests.hash_text(said.text)
    [said] = sessions.prepare(actor, soul, session_id, [replace(said, key=message_key)])
    request = _Request(actor, soul, session_id, said, by_hook, lease, key or "", interface)
    if earlier := _find_repeated(request):
        return earlier
    route = prepass.find_fast_route()
    if route:
        session = sessions.get(actor, soul, session_id)
        if session.hides in (Session.Hides.NEXT, Session.Hides.ALL) or lock.find_blocking_turn(
            session, by_hook=by_hook
        ):
            route = None
    found = prepass.run(actor, soul, said.screening.text, session_id, route)
    # Usually the lock is free and the message is new, so skip the checks and let a constraint fail if not.
    with suppress(IntegrityError), sessions.locked(actor, soul, session_id) as session:
        [(stored, _)] = sessions.append(actor, session, [said])
        return _create_turn(request, session, stored, found)
    for _ in range(_RETRIES):
        # Another session may take the lock in the same moment.
        with suppress(IntegrityError):
            return _start_with_checks(request, found)
    return _start_with_checks(request, found)


def _start_with_checks(request: _Request, found: prepass.PrepassResult) -> Turn:
    """Start the turn after checking for a repeated request, a stored message and a running turn."""
    with sessions.locked(request.actor, request.soul, request.session_id) as session:
        if earlier := _find_repeated(request):
            return earlier
        message = _store_message(request, session)
        holder = lock.find_blocking_turn(session, by_hook=request.by_hook)
        if not holder:
            left = request.soul.memories.in_bulk([memory.pk for memory in found.memories])
            unerased = [memory for memory in found.memories if memory.pk in left]
            return _create_turn(request, session, message, replace(found, memories=unerased))
    raise lock.Busy(holder, request.interface)


def _find_repeated(request: _Request) -> Turn | None:
    """Find the turn that an earlier request with this key started.

    A `Receipt` is not used, because it would keep the query and the memories after their erasure.
    """
    if not request.key:
        return None
    turns = request.soul.turns.filter(key=request.key).exclude(key="")
    if earlier := turns.select_related("message", "session").first():
        hiding.reveal([earlier.message])
        if (earlier.session_id, earlier.message.text) != (request.session_id, request.said.text):
            raise request_keys.build_reuse_error()
        earlier.replayed = True
    return earlier


def _store_message(request: _Request, session: Session) -> Message:
    """Store the message, unless an earlier request that was refused or interrupted has stored it."""
    message = request.said.key and session.messages.filter(key=request.said.key).first()
    if message and message.key.startswith(UNANSWERED_PREFIX) and _has_moved_on(message, session):
        _mark_answered(message.pk)
    elif message:
        sessions.mark_active(request.actor, session)
        return message
    return sessions.append(request.actor, session, [request.said])[0][0]


def _has_moved_on(message: Message, session: Session) -> bool:
    """Return whether the session moved on after the message's turn, making the same text a new message."""
    own = message.turns.last()
    return own is not None and (
        own.closings != session.closings or session.turns.filter(pk__gt=own.pk).exists()
    )


def _mark_answered(message_id: int) -> None:
    Message.objects.filter(pk=message_id, key__startswith=UNANSWERED_PREFIX).update(key="")


def _create_turn(request: _Request, session: Session, message: Message, found: prepass.PrepassResult) -> Turn:
    turn = Turn.objects.create(
        owner_id=session.owner_id,
        soul=request.soul,
        session=session,
        closings=session.closings,
        message=message,
        key=request.key,
        query="" if marks.is_all_marks(message.text) else found.query,
        effort=found.effort,
        by_hook=request.by_hook,
        held_until=timezone.now() + request.lease,
    )
    places = {memory.pk: place for place, memory in enumerate(found.memories)}
    later_than = {later: places.get(earlier) for later, earlier in found.later_than.items()}
    turn.shown = Surfacing.objects.bulk_create(
        Surfacing(
            owner_id=turn.owner_id,
            turn=turn,
            memory=memory,
            place=places[memory.pk],
            age=found.ages.get(memory.pk, 0),
            later_than=later_than.get(memory.pk),
        )
        for memory in found.memories
    )
    return turn


def find_waiting_session(actor: Actor, soul: Soul, message: str) -> int | None:
    """Find the open session in which this message got `Busy`, for a retry that names no session."""
    key = UNANSWERED_PREFIX + digests.hash_text(masking.mask_copy(soul, sessions.validate_text(message)))
    still_open = sessions.list_sessions(actor, soul).filter(closed_at=None)
    waiting = Message.objects.filter(session__in=still_open, key=key, turns=None).exclude(key="")
    return waiting.values_list("session", flat=True).last()


def list_surfaced(turn: Turn) -> list[Memory]:
    return [row.memory for row in list_surfacings(turn)]


def list_surfacings(turn: Turn) -> list[Surfacing]:
    """List what surfaced, best first. For many turns, prefetch `surfacings__memory`."""
    if turn.shown is not None:
        return turn.shown
    rows = turn.surfacings.all()
    if "surfacings" not in getattr(turn, "_prefetched_objects_cache", ()):
        rows = rows.select_related("memory")
    return [row for row in rows if row.place is not None and not row.memory.hidden]


def finish(
    actor: Actor, soul: Soul, session_id: int, turn_id: int, reply: str, cited: Collection[int] = ()
) -> Turn:
    """Store the reply, credit each cited memory once, and free the lock. Safe to call late, or twice.

    A blank reply stores nothing. An id that is not one of the soul's memories is ignored.
    """
    actor.require_writer(soul)
    said = appending.read_message(soul, Message.Role.ASSISTANT, reply) if reply.strip() else None
    if said:
        [said] = sessions.prepare(actor, soul, session_id, [said])
    with sessions.locked(actor, soul, session_id) as session:
        turn = session.turns.filter(pk=turn_id).first()
        if not turn:
            raise NotFound(f"Session {session_id} has no turn {turn_id}. Use the id that starting it gave.")
        if said and not turn.reply_id:
            turn.reply = sessions.append(actor, session, [said])[0][0]
        elif said and not _has_reply(session, turn, said.text):
            sessions.append(actor, session, [said])
        if cited:
            _credit(soul, turn, list(cited)[:MAX_CITED])
        # Without a reply the message stays unanswered, so that sending it again does not store it twice.
        if said:
            _mark_answered(turn.message_id)
        turn.held_until = None
        turn.save(update_fields=["reply", "held_until"])
    return turn


def _has_reply(session: Session, turn: Turn, text: str) -> bool:
    replies = list(session.messages.filter(pk__gte=turn.reply_id or 0, role=Message.Role.ASSISTANT))
    hiding.reveal(replies)
    return any(reply.text == text for reply in replies)


def _credit(soul: Soul, turn: Turn, cited: list[int]) -> None:
    credited = turn.surfacings.filter(cited=True).values("memory")
    new = soul.memories.filter(pk__in=cited).exclude(pk__in=credited).values_list("pk", flat=True)
    importance.cite(soul, new)
    # Query again under the lock that `cite` took, so that no memory is erased before the commit.
    Surfacing.objects.bulk_create(
        [Surfacing(owner_id=soul.owner_id, turn=turn, memory_id=pk, cited=True) for pk in new.all()],
        update_conflicts=True,
        update_fields=["cited"],
        unique_fields=["turn", "memory"],
    )


def list_cited_ids(turn: Turn) -> list[int]:
    return list(turn.surfacings.filter(cited=True).order_by("memory").values_list("memory", flat=True))
