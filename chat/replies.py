"""State changes of a chat reply. Each takes the session's lock, so a stop cannot race the reply loop."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db.models import Max, QuerySet

from identity import jobs, scope
from identity.actors import Actor
from identity.errors import NotFound
from identity.leases import Lease
from identity.models import User
from memory.models import Message
from memory.sessions import sessions
from serving import turns
from serving.models import Reply, Step, Turn

State = Reply.State

LEASE = Lease("turn__held_until", null_is_expired=True)
# The reply loop keeps renewing the lease, so this is how long a killed server keeps a soul busy.
LEASE_TIME = timedelta(seconds=20)
ABANDONED = "The server stopped before the reply was finished."


class ReplyEnded(Exception):
    """The reply has been stopped, erased or restarted since the caller read it."""


def get_agent_actor(owner: User) -> Actor:
    """Return the chat model's actor, which has only an agent's rights although a person is watching."""
    return Actor(owner, job="the agent (chat)")


def list_running() -> QuerySet[Reply]:
    return Reply.objects.filter(state=State.RUNNING).select_related("turn__soul__owner")


def filter_same_attempt(reply: Reply) -> QuerySet[Reply]:
    return Reply.objects.filter(pk=reply.pk, attempt=reply.attempt, state=State.RUNNING)


@contextmanager
def lock_reply(actor: Actor, reply: Reply) -> Iterator[None]:
    """Lock a running reply for the block, and save it in the same transaction. Raises ReplyEnded."""
    try:
        with sessions.locked(actor, reply.turn.soul, reply.turn.session_id):
            # Lock the row too, since drafts are saved without the session's lock.
            row = filter_same_attempt(reply).select_for_update(no_key=True).first()
            if not row:
                raise ReplyEnded
            reply.draft, reply.version = row.draft, row.version + 1
            yield
            reply.save()
    except NotFound as error:
        raise ReplyEnded from error


def begin(turn: Turn) -> Reply:
    """Start the reply to a new turn, reusing the interrupted reply to the same message if there is one."""
    end_abandoned(list_abandoned().filter(turn__message=turn.message_id))
    earlier = Reply.objects.filter(turn__message=turn.message_id).first()
    reply = earlier or Reply(owner_id=turn.owner_id, attempt=0)
    reply.turn = turn
    reply.state = State.RUNNING
    reply.reason = ""
    reply.without_tools = False
    reply.attempt += 1
    reply.version += 1
    reply.save()
    return reply


def get_next_round(reply: Reply) -> int:
    return reply.steps.aggregate(last=Max("round", default=0))["last"] + 1


def add_text(actor: Actor, reply: Reply, round: int, text: str, *, broken_off: bool = False) -> None:
    """Store `text` as a message of the session, and clear the draft. Call inside `lock_reply`."""
    reply.draft = ""
    if text.strip():
        turn = reply.turn
        message, _ = sessions.add_message(actor, turn.soul, turn.session_id, Message.Role.ASSISTANT, text)
        reply.steps.create(owner_id=reply.owner_id, round=round, message=message, failed=broken_off)


def finish(actor: Actor, reply: Reply, text: str, cited: Collection[int], reason: str = "") -> None:
    with lock_reply(actor, reply):
        turn = turns.finish(actor, reply.turn.soul, reply.turn.session_id, reply.turn_id, text, cited)
        # An outside agent may have finished the turn first, and then its reply is not this one.
        said = Message.objects.filter(session=turn.session_id, role=Message.Role.ASSISTANT).last()
        Step.objects.get_or_create(
            message=said,
            defaults={"owner_id": reply.owner_id, "reply": reply, "round": get_next_round(reply)},
        )
        reply.state, reply.reason, reply.draft = State.DONE, reason, ""


def interrupt(actor: Actor, reply: Reply, state: Reply.State, reason: str) -> None:
    """End the reply early: keep its text so far and release the turn. A running reply loop then exits."""
    with suppress(ReplyEnded), lock_reply(actor, reply):
        add_text(actor, reply, get_next_round(reply), reply.draft, broken_off=True)
        reply.state, reply.reason = state, reason
        turns.release(reply.turn)


def list_abandoned() -> QuerySet[Reply]:
    """List the running replies whose turn's lease has expired."""
    return LEASE.filter_expired(list_running())


def end_abandoned(replies: QuerySet[Reply]) -> None:
    for reply in replies:
        interrupt(get_agent_actor(reply.turn.soul.owner), reply, State.FAILED, ABANDONED)


def sweep() -> None:
    """Save the drafts that a killed server left into their sessions, even if nobody opens the page."""
    with scope.all_owners():
        found = list(list_abandoned().values_list("owner_id", "pk"))
    for owner_id, pk in found:
        with jobs.log_failure("reply", pk), scope.owner(owner_id):
            end_abandoned(list_abandoned().filter(pk=pk))
