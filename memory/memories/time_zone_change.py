"""Change an owner's time zone. Dates without a time are stored as local midnight, so they are moved too."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction

from identity import scope
from identity.accounts import accounts
from identity.actors import Actor
from identity.models import Soul
from identity.transactions import invalidate_bootstraps
from memory.store_lock import writing


@transaction.atomic
def set_time_zone(actor: Actor, name: str) -> None:
    old = actor.user.zone
    accounts.set_time_zone(actor, name)
    with scope.owner(actor.user.pk):
        for soul in Soul.objects.all() if actor.user.zone != old else ():
            _keep_dates(soul, old, actor.user.zone)


def _keep_dates(soul: Soul, old: ZoneInfo, new: ZoneInfo) -> None:
    def list_moves(moments: set[datetime | None]) -> list[tuple[datetime, datetime]]:
        local = (moment.astimezone(old) for moment in moments if moment)
        moves = sorted((moment, moment.replace(tzinfo=new)) for moment in local if moment.time() == time.min)
        # Zones may be a whole day apart. A date then lands on the next date's old time, so move later dates
        # first.
        return moves[::-1] if any(now - was >= timedelta(days=1) for was, now in moves) else moves

    with writing(soul, even_if_archived=True) as store:
        for was, now in list_moves(set(soul.memories.values_list("occurred_at", flat=True))):
            taken_digests = soul.memories.filter(occurred_at=now).values("digest")
            moving = soul.memories.filter(occurred_at=was).exclude(digest__in=taken_digests)
            moving.update(occurred_at=now, version=store.version)
        for was, now in list_moves(set(soul.reminders.values_list("due_at", flat=True))):
            soul.reminders.filter(due_at=was).update(due_at=now)
        invalidate_bootstraps(soul)
