"""Importance: earned by access, citation and links, and lost over the owner's activity days."""

import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Expression, F, FloatField, QuerySet, Value
from django.db.models.functions import Greatest, Power
from django.dispatch import receiver
from django.utils import timezone

from identity import scope
from identity.models import Soul
from memory import activity
from memory.models import Memory
from memory.store import writing

logger = logging.getLogger(__name__)

NEW = 0.5
FLOOR = 0.05
HALF_LIFE = 60
# The share of the way to 1 that each use earns.
ACCESS, LINK, CITATION = 0.02, 0.1, 0.25

FLUSH_SECONDS = 10
_IDS_A_QUERY = 5000

_accesses: dict[int, Counter[int]] = defaultdict(Counter)
_accesses_lock = threading.Lock()


def decayed(importance: float, idle_days: int) -> float:
    return max(FLOOR, importance * 0.5 ** (max(idle_days, 0) / HALF_LIFE))


def current(memory: Memory, day: int) -> float:
    """A memory's importance on the owner's activity day `day`."""
    return decayed(memory.importance, 0 if memory.pinned else day - memory.active_day)


def _decayed_in_sql(day: int) -> Expression:
    halvings = (Value(float(day)) - F("active_day")) / HALF_LIFE
    return Greatest(F("importance") * Power(0.5, halvings), FLOOR, output_field=FloatField())


def at_most(soul: Soul, level: float, day: int) -> QuerySet[Memory]:
    """The memories in use that have decayed to `level`."""
    ageing = soul.memories.filter(archived_at=None, pinned=False, active_day__lt=day)
    return ageing.alias(now=_decayed_in_sql(day)).filter(now__lte=level)


def fade(soul: Soul, day: int) -> bool:
    """Archive a batch of the memories that are at the floor, and say whether that was all of them."""
    if not at_most(soul, FLOOR, day).exists():
        return True
    with writing(soul):
        batch = soul.memories.filter(pk__in=at_most(soul, FLOOR, day).values("pk")[:_IDS_A_QUERY])
        return batch.update(archived_at=timezone.now(), importance=FLOOR, active_day=day) < _IDS_A_QUERY


def revive(memory: Memory) -> None:
    """Bring a memory back into use, saved, and at least as important as a new one. Runs inside `writing`."""
    day = activity.days(memory.owner_id)
    memory.archived_at, memory.importance, memory.active_day = None, max(NEW, current(memory, day)), day
    memory.save(update_fields=["archived_at", "importance", "active_day"])


def credit(soul: Soul, memory_ids: Iterable[int], gain: float, **counts: Expression) -> None:
    """Runs inside `writing`."""
    day, rows = activity.days(soul.owner_id), soul.memories.filter(pk__in=list(memory_ids))
    rows.filter(pinned=True).update(active_day=day)
    rows.update(importance=_decayed_in_sql(day) * (1 - gain) + gain, active_day=day, **counts)


def cite(soul: Soul, memory_ids: Iterable[int]) -> None:
    """Credit memories that a reply rested on, and bring back the archived ones. Other ids are ignored."""
    if ids := set(memory_ids):
        with writing(soul):
            activity.mark(soul.owner)
            for memory in soul.memories.filter(pk__in=ids).exclude(archived_at=None):
                revive(memory)
            credit(soul, ids, CITATION, citations=F("citations") + 1)


def note_access(soul: Soul, memory_ids: Iterable[int]) -> None:
    """Credit memories that the agent was given. Never waits for the database."""
    accessed = set(memory_ids)
    with _accesses_lock:
        _accesses[soul.pk].update(accessed)


def flush() -> None:
    """Write the accesses that this process has noted."""
    with _accesses_lock:
        noted = {soul_id: counts for soul_id, counts in _accesses.items() if counts}
        _accesses.clear()
    with scope.all_owners():
        souls = list(Soul.objects.filter(pk__in=noted, archived_at=None).select_related("owner"))
    for soul in souls:
        by_count = defaultdict(list)
        for pk, count in noted[soul.pk].items():
            by_count[count].append(pk)
        with writing(soul):
            activity.mark(soul.owner)
            for count, ids in by_count.items():
                for start in range(0, len(ids), _IDS_A_QUERY):
                    gain = 1 - (1 - ACCESS) ** count
                    credit(soul, ids[start : start + _IDS_A_QUERY], gain, accesses=F("accesses") + count)


def _keep_flushing() -> None:
    while True:
        time.sleep(FLUSH_SECONDS)
        try:
            flush()
        except (DatabaseError, InterfaceError) as error:
            logger.warning("Some accesses to memories were not counted: %s", error)
        finally:
            connection.close()


@cache
def _start_flushing() -> None:
    threading.Thread(target=_keep_flushing, name="accesses", daemon=True).start()


# Only a server has this handler, so commands and the test client start no thread.
@receiver(request_started, sender=WSGIHandler)
def _flush_while_serving(**signal: object) -> None:
    _start_flushing()
