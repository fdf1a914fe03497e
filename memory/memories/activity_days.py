"""Record the days on which an owner was active. Memories age by these days, not by the calendar."""

from datetime import date

from django.db import transaction

from identity.models import User
from memory.models import ActivityDay

_last_marked: dict[int, date] = {}


def mark_today(owner: User) -> None:
    """Count today as active. Only the day's first call queries the database."""
    today = owner.today
    if _last_marked.get(owner.pk) != today:
        ActivityDay.objects.bulk_create([ActivityDay(owner=owner, date=today)], ignore_conflicts=True)
        transaction.on_commit(lambda: _last_marked.update({owner.pk: today}))


def count(owner_id: int) -> int:
    return ActivityDay.objects.filter(owner_id=owner_id).count()
