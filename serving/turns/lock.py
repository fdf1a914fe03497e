"""Allow a soul one turn at a time. A unique constraint is the lock, and a lease frees it after a crash."""

import json
import math
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from identity.errors import Conflict
from identity.leases import Lease
from memory.models import Session
from serving.interfaces import Interface
from serving.models import Turn

LEASE = Lease("held_until", null_is_expired=True)
# An outside agent cannot renew, so this covers a slow reply with a few tool calls.
LEASE_TIME = timedelta(minutes=2)
# Most turns end long before their lease does.
RETRY_SECONDS = 5


class Busy(Conflict):
    code = "busy"

    def __init__(self, holder: Turn, interface: Interface = Interface.REST) -> None:
        now = timezone.now()
        left = max(math.ceil(((holder.held_until or now) - now).total_seconds()), 1)
        self.retry_after = min(left, RETRY_SECONDS)
        arguments = {"session_id": str(holder.session_id), "turn_id": str(holder.pk), "reply": ""}
        ending = interface.choose(
            f'`POST sessions/{holder.session_id}/turns/{holder.pk}/finish` with {{"reply": ""}}',
            f"`finish_turn` with {json.dumps(arguments)}",
        )
        super().__init__(
            f"Busy: turn {holder.pk} is running in session {holder.session_id}. Your message is stored. "
            f"Retry in {self.retry_after} s with the same message, which is not stored twice. "
            f"If that turn is yours and was broken off, end it now: {ending}. "
            f"Left alone, it ends in {left} s."
        )


def find_blocking_turn(session: Session, *, by_hook: bool) -> Turn | None:
    """Find the turn that blocks a new one in this locked session, releasing any turn that is over."""
    rivals = Q(session=session) if by_hook else Q(session=session) | Q(soul_id=session.soul_id, by_hook=False)
    found = None
    held = Turn.objects.filter(rivals, held_until__isnull=False).order_by()
    for turn in held.annotate(closed=F("session__closings")):
        is_over = turn.closed != turn.closings or LEASE.has_expired(turn)
        # Compare the lease too, in case it has just been renewed.
        unchanged = Turn.objects.filter(Q(held_until=turn.held_until) | Q(held_until=None), pk=turn.pk)
        may_release = is_over or (by_hook and turn.by_hook)
        if not (may_release and unchanged.update(held_until=None)):
            found = turn
    return found


def renew(turn: Turn, lease: timedelta = LEASE_TIME) -> bool:
    """Hold the lock for `lease` from now. Return False if the turn has ended or lost the lock."""
    held = Turn.objects.filter(pk=turn.pk, held_until__isnull=False)
    still_open = Session.objects.filter(pk=turn.session_id, closings=turn.closings)
    turn.held_until = LEASE.hold(held.filter(session__in=still_open), lease)
    return turn.held_until is not None


def release(turn: Turn) -> None:
    """End a turn with no reply. `finish` can still store one."""
    turn.held_until = None
    Turn.objects.filter(pk=turn.pk).update(held_until=None)
