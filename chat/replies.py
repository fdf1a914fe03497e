"""How a reply's row moves. Each move takes the session's lock, so a stop and a writer cannot cross."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from identity import jobs, scope
from identity.actors import Actor
from identity.errors import NotFound
from identity.models import User
from memory.models import Message
from memory.sessions import sessions
from serving import turns
from serving.models import Reply, Step, Turn

State = Reply.State

# A writer renews it every few seconds, so this is how long a killed server keeps a soul busy.
LEASE = timedelta(seconds=20)
ABANDONED = "The server stopped before the reply was finished."


class Ended(Exception):
    """The reply has been stopped, erased or begun again since the caller read it."""


def agent_of(owner: User) -> Actor:
    """The model has an agent's rights, though a person is watching."""
    return Actor(owner, job="the agent (chat)")


def running() -> QuerySet[Reply]:
    return Reply.objects.filter(state=State.RUNNING).select_related("turn__soul__owner")


def same_attempt(reply: Reply) -> QuerySet[Reply]:
    return Reply.objects.filter(pk=reply.pk, attempt=reply.attempt, state=State.RUNNING)


@contextmanager
def changing(actor: Actor, reply: Reply) -> Iterator[None]:
    """Change a running reply, and save it with whatever the block does. Raises Ended."""
    try:
        with sessions.locked(actor, reply.turn.soul, reply.turn.session_id):
            # The row's lock too, since a draft is written without the session's.
            if not (row := same_attempt(reply).select_for_update(no_key=True).first()):
                raise Ended
            reply.draft, reply.version = row.draft, row.version + 1
            yield
            reply.save()
    except NotFound as error:
        raise Ended from error


def begin(turn: Turn) -> Reply:
    """The reply to a new turn. One that an earlier turn of the same message broke off goes on in it."""
    end_abandoned(abandoned().filter(turn__message=turn.message_id))
    earlier = Reply.objects.filter(turn__message=turn.message_id).first()
    reply = earlier or Reply(owner_id=turn.owner_id, attempt=0)
    reply.turn, reply.state, reply.reason, reply.without_tools = turn, State.RUNNING, "", False
    reply.attempt, reply.version = reply.attempt + 1, reply.version + 1
    reply.save()
    return reply


def next_round(reply: Reply) -> int:
    return reply.steps.aggregate(last=Max("round", default=0))["last"] + 1


def add_words(actor: Actor, reply: Reply, round: int, text: str, *, broken_off: bool = False) -> None:
    """Make `text` a message of the session, in place of the draft. Runs inside `changing`."""
    reply.draft = ""
    if text.strip():
        turn = reply.turn
        message, _ = sessions.add_message(actor, turn.soul, turn.session_id, Message.Role.ASSISTANT, text)
        reply.steps.create(owner_id=reply.owner_id, round=round, message=message, failed=broken_off)


def finish(actor: Actor, reply: Reply, text: str, cited: Collection[int], reason: str = "") -> None:
    with changing(actor, reply):
        turn = turns.finish(actor, reply.turn.soul, reply.turn.session_id, reply.turn_id, text, cited)
        # An outside agent may have finished the turn first, and then its reply is not this one.
        said = Message.objects.filter(session=turn.session_id, role=Message.Role.ASSISTANT).last()
        Step.objects.get_or_create(
            message=said, defaults={"owner_id": reply.owner_id, "reply": reply, "round": next_round(reply)}
        )
        reply.state, reply.reason, reply.draft = State.DONE, reason, ""


def break_off(actor: Actor, reply: Reply, state: Reply.State, reason: str) -> None:
    """Keep what has arrived, and free the soul. The writer, if there still is one, notices and hangs up."""
    with suppress(Ended), changing(actor, reply):
        add_words(actor, reply, next_round(reply), reply.draft, broken_off=True)
        reply.state, reply.reason = state, reason
        turns.release(reply.turn)


def abandoned() -> QuerySet[Reply]:
    return running().filter(Q(turn__held_until=None) | Q(turn__held_until__lt=timezone.now()))


def end_abandoned(replies: QuerySet[Reply]) -> None:
    for reply in replies:
        break_off(agent_of(reply.turn.soul.owner), reply, State.FAILED, ABANDONED)


def sweep() -> None:
    """Put into their sessions the drafts that a killed server left, though nobody opens the page."""
    with scope.all_owners():
        found = list(abandoned().values_list("owner_id", "pk"))
    for owner_id, pk in found:
        with jobs.log_failure("reply", pk), scope.owner(owner_id):
            end_abandoned(abandoned().filter(pk=pk))
