"""Importance: earned by access, citation and links, and lost over the owner's activity days."""

from collections.abc import Iterable

from django.db.models import Expression, F, FloatField, QuerySet, Value
from django.db.models.functions import Greatest, Power
from django.utils import timezone

from identity.models import Soul
from memory.memories import activity_days
from memory.models import Memory
from memory.store_lock import writing

NEW = 0.5
FLOOR = 0.05
HALF_LIFE = 60
# The share of the way to 1 that each use earns.
ACCESS, LINK, CITATION = 0.02, 0.1, 0.25

IDS_A_QUERY = 5000


def decayed(importance: float, idle_days: int) -> float:
    return max(FLOOR, importance * 0.5 ** (max(idle_days, 0) / HALF_LIFE))


def current(memory: Memory, day: int) -> float:
    """A memory's importance on the owner's activity day `day`."""
    return decayed(memory.importance, 0 if memory.pinned else day - memory.active_day)


def _decayed_in_sql(day: int) -> Expression:
    halvings = (Value(float(day)) - F("active_day")) / HALF_LIFE
    return Greatest(F("importance") * Power(0.5, halvings), FLOOR, output_field=FloatField())


def at_most(soul: Soul, level: float, day: int) -> QuerySet[Memory]:
    """The facts in use that have decayed to `level`. A passage is a record, and does not fade."""
    ageing = soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None, pinned=False, active_day__lt=day)
    return ageing.alias(now=_decayed_in_sql(day)).filter(now__lte=level)


def fade(soul: Soul, day: int) -> bool:
    """Archive a batch of the memories that are at the floor, and say whether that was all of them."""
    if not at_most(soul, FLOOR, day).exists():
        return True
    with writing(soul):
        batch = soul.memories.filter(pk__in=at_most(soul, FLOOR, day).values("pk")[:IDS_A_QUERY])
        return batch.update(archived_at=timezone.now(), importance=FLOOR, active_day=day) < IDS_A_QUERY


def revive(memory: Memory) -> None:
    """Bring a memory back into use, saved, and at least as important as a new one. Runs inside `writing`."""
    day = activity_days.days(memory.owner_id)
    memory.archived_at, memory.importance, memory.active_day = None, max(NEW, current(memory, day)), day
    memory.save(update_fields=["archived_at", "importance", "active_day"])


def credit(soul: Soul, memory_ids: Iterable[int], gain: float, **counts: Expression) -> None:
    """Runs inside `writing`."""
    day, rows = activity_days.days(soul.owner_id), soul.memories.filter(pk__in=list(memory_ids))
    rows.filter(pinned=True).update(active_day=day)
    rows.update(importance=_decayed_in_sql(day) * (1 - gain) + gain, active_day=day, **counts)


def cite(soul: Soul, memory_ids: Iterable[int]) -> None:
    """Credit memories that a reply rested on, and bring back the archived ones. Other ids are ignored."""
    if ids := set(memory_ids):
        with writing(soul):
            activity_days.mark(soul.owner)
            for memory in soul.memories.filter(pk__in=ids).exclude(archived_at=None):
                revive(memory)
            credit(soul, ids, CITATION, citations=F("citations") + 1)
