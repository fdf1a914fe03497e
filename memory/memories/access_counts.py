"""Count the memories that an agent was given. A background thread saves the counts, so reads never wait."""

import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F
from django.dispatch import receiver

from identity import scope
from identity.models import Soul
from memory.memories import activity_days
from memory.memories.importance import ACCESS, IDS_PER_QUERY, credit
from memory.store_lock import writing

logger = logging.getLogger(__name__)

FLUSH_SECONDS = 10

_accesses: dict[int, Counter[int]] = defaultdict(Counter)
_accesses_lock = threading.Lock()


def record(soul: Soul, memory_ids: Iterable[int]) -> None:
    accessed = set(memory_ids)
    with _accesses_lock:
        _accesses[soul.pk].update(accessed)


def flush() -> None:
    """Save the accesses that this process has recorded."""
    with _accesses_lock:
        recorded = {soul_id: counts for soul_id, counts in _accesses.items() if counts}
        _accesses.clear()
    with scope.all_owners():
        souls = list(Soul.objects.filter(pk__in=recorded, archived_at=None).select_related("owner"))
    for soul in souls:
        by_count = defaultdict(list)
        for pk, count in recorded[soul.pk].items():
            by_count[count].append(pk)
        with writing(soul):
            activity_days.mark_today(soul.owner)
            for count, ids in by_count.items():
                for start in range(0, len(ids), IDS_PER_QUERY):
                    gain = 1 - (1 - ACCESS) ** count
                    credit(soul, ids[start : start + IDS_PER_QUERY], gain, accesses=F("accesses") + count)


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
