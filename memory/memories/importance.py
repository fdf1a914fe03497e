"""A memory's importance rises with accesses, citations and links, and decays over activity days."""

from collections.abc import Iterable

from django.db.models import Expression, F, FloatField, QuerySet, Value
from django.db.models.functions import Greatest, Power
from django.utils import timezone

from identity.models import Soul
from memory.memories import activity_days
from memory.models import Memory
from memory.store_lock import writing

INITIAL = 0.5
FLOOR = 0.05
HALF_LIFE = 60
# Each kind of use raises importance by this fraction of its distance from 1.
ACCESS, LINK, CITATION = 0.02, 0.1, 0.25

IDS_PER_QUERY = 5000


def decay(importance: float, idle_days: int) -> float:
    return max(FLOOR, importance * 0.5 ** (max(idle_days, 0) / HALF_LIFE))


def compute_current(memory: Memory, day: int) -> float:
    """Return a memory's importance on the owner's activity day `day`."""
    return decay(memory.importance, 0 if memory.pinned else day - memory.active_day)


def _build_decay_expression(day: int) -> Expression:
    halvings = (Value(float(day)) - F("active_day")) / HALF_LIFE
    return Greatest(F("importance") * Power(0.5, halvings), FLOOR, output_field=FloatField())


def list_decayed_to(soul: Soul, level: float, day: int) -> QuerySet[Memory]:
    """List the active facts that have decayed to `level` or below. Passages are records and do not decay."""
    ageing = soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None, pinned=False, active_day__lt=day)
    return ageing.alias(now=_build_decay_expression(day)).filter(now__lte=level)


def archive_decayed(soul: Soul, day: int) -> bool:
    """Archive a batch of the memories that have decayed to `FLOOR`. Return whether none are left."""
    if not list_decayed_to(soul, FLOOR, day).exists():
        return True
    with writing(soul):
        batch = soul.memories.filter(pk__in=list_decayed_to(soul, FLOOR, day).values("pk")[:IDS_PER_QUERY])
        return batch.update(archived_at=timezone.now(), importance=FLOOR, active_day=day) < IDS_PER_QUERY


def revive(memory: Memory) -> None:
    """Unarchive and save a memory, at least as important as a new one. Call inside `writing`."""
    day = activity_days.count(memory.owner_id)
    memory.archived_at = None
    memory.importance = max(INITIAL, compute_current(memory, day))
    memory.active_day = day
    memory.save(update_fields=["archived_at", "importance", "active_day"])


def credit(soul: Soul, memory_ids: Iterable[int], gain: float, **counts: Expression) -> None:
    """Raise the memories' importance by `gain`, and update the fields in `counts`. Call inside `writing`."""
    day = activity_days.count(soul.owner_id)
    rows = soul.memories.filter(pk__in=list(memory_ids))
    rows.filter(pinned=True).update(active_day=day)
    rows.update(importance=_build_decay_expression(day) * (1 - gain) + gain, active_day=day, **counts)


def cite(soul: Soul, memory_ids: Iterable[int]) -> None:
    """Credit the memories that a reply relied on, and unarchive them. Unknown ids are ignored."""
    if ids := set(memory_ids):
        with writing(soul):
            activity_days.mark_today(soul.owner)
            for memory in soul.memories.filter(pk__in=ids).exclude(archived_at=None):
                revive(memory)
            credit(soul, ids, CITATION, citations=F("citations") + 1)
