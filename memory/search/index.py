"""What this process holds of each soul's memories. Every use first reads what has changed since the last."""

import threading
from array import array
from bisect import bisect_left
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from identity import limits
from identity.models import Soul
from inference.embedder import Embedder
from memory.models import Memory
from memory.search import relations, terms
from memory.search.keywords import Keywords
from memory.search.ranking import Context
from memory.search.vectors import Comparer, SoulVectors

MOST_BYTES = 400 * limits.MIB
_BATCH = 1000
_BYTES_A_ROW, _BYTES_A_LABEL, _BYTES_A_SOUL = 40, 200, 4000


class Index:
    """A row for each memory, in the order of their ids."""

    def __init__(self, soul_id: int) -> None:
        self.soul_id = soul_id
        self.keywords, self.relations = Keywords(), relations.Relations()
        self.ids, self._versions, self._times = array("q"), array("q"), array("d")
        self._sources, self._subjects = array("i"), array("i")
        self._previous, self._following, self._asks = array("i"), array("i"), array("b")
        self.source_codes, self.subject_codes = {"": 0}, {"": 0}
        self._last_of_source: dict[int, int] = {}
        self._openings: Counter[str] = Counter()
        self._vectors: SoulVectors | None = None
        self._committed = self._seen = self._erased = 0

    @property
    def nbytes(self) -> int:
        labels = len(self.source_codes) + len(self.subject_codes)
        rows = _BYTES_A_SOUL + _BYTES_A_ROW * len(self.ids) + _BYTES_A_LABEL * labels
        return rows + self.keywords.nbytes + (self._vectors.nbytes if self._vectors else 0)

    def can_reach(self, version: int, erased_version: int) -> bool:
        """Not past an erasure, whose words must leave the index too, nor back to a restored backup."""
        return version >= self._committed and (erased_version == self._erased or not self.ids)

    def catch_up(self, version: int, erased_version: int) -> None:
        self._seen, self._erased = version, erased_version
        if version == self._committed:
            return
        changed = Memory.with_hidden.filter(soul_id=self.soul_id, version__gt=self._committed)
        # Sorted here, since a database that is asked for this order may scan the whole soul to give it.
        ids = sorted(changed.values_list("pk", flat=True))
        for start in range(0, len(ids), _BATCH):
            batch = Memory.with_hidden.filter(pk__in=ids[start : start + _BATCH]).order_by("pk")
            for pk, own_version, text, source, stated, created in batch.values_list(
                "pk", "version", "text", "source", "occurred_at", "created_at"
            ):
                self._put(pk, own_version, text, source, (stated or created).timestamp())
        self.relations = relations.read(self.soul_id)
        # A version that is rolled back is given out again, and must then be read again.
        transaction.on_commit(partial(self._confirm, version))

    def _confirm(self, version: int) -> None:
        self._committed = max(self._committed, version)

    def _put(self, pk: int, version: int, text: str, source: str, time: float) -> None:
        row = bisect_left(self.ids, pk)
        subject = terms.subject(text)
        if row == len(self.ids):
            self._add(pk, source)
            self._openings[subject] += 1
        self._versions[row], self._times[row], self._asks[row] = version, time, "?" in text or "？" in text
        self._subjects[row] = self.subject_codes.setdefault(subject, len(self.subject_codes))
        self.keywords.put(row, text)

    def _add(self, pk: int, source: str) -> None:
        row, code = len(self.ids), self.source_codes.setdefault(source, len(self.source_codes))
        previous = self._last_of_source.get(code, -1) if source else -1
        self._last_of_source[code] = row
        if previous >= 0:
            self._following[previous] = row
        self.ids.append(pk)
        self._sources.append(code)
        self._previous.append(previous)
        self._following.append(-1)
        for column in (self._versions, self._times, self._subjects, self._asks):
            column.append(0)

    def context(self) -> Context:
        """A copy, which stays true when the index moves on."""
        return Context(
            times=self.times(),
            sources=np.array(self._sources),
            previous=np.array(self._previous),
            following=np.array(self._following),
            asks=np.array(self._asks).view(np.bool_),
            subjects=np.array(self._subjects),
        )

    def times(self) -> NDArray[np.float64]:
        return np.array(self._times)

    def is_regular(self, subject: str) -> bool:
        """Whether so many memories open with this name that it says nothing of what one is about."""
        return self._openings[subject] >= max(10, len(self.ids) / 10)

    def vectors(self, model: Embedder) -> Comparer:
        space = model.name, model.dimensions
        if not self._vectors or (self._vectors.model, self._vectors.dimensions) != space:
            self._vectors = SoulVectors(self.soul_id, *space)
        self._vectors.catch_up(self._seen)
        return Comparer(copy(self._vectors), np.array(self.ids), np.array(self._versions))


@dataclass
class _Slot:
    index: Index
    lock: threading.Lock = field(default_factory=threading.Lock)
    nbytes: int = 0


class _Shelf:
    """Drops the indexes that were used least recently, but never the last, however large."""

    def __init__(self) -> None:
        self._slots: OrderedDict[tuple[int, datetime], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def slot(self, soul: Soul) -> _Slot:
        # An id alone could be that of an earlier soul, in a database that has been replaced since.
        key = soul.pk, soul.created_at
        with self._lock:
            if key not in self._slots:
                self._slots[key] = _Slot(Index(soul.pk))
            self._slots.move_to_end(key)
            return self._slots[key]

    def weigh(self, slot: _Slot) -> None:
        if slot.nbytes == (nbytes := slot.index.nbytes):
            return
        with self._lock:
            slot.nbytes = nbytes
            total = sum(each.nbytes for each in self._slots.values())
            while total > MOST_BYTES and len(self._slots) > 1:
                total -= self._slots.popitem(last=False)[1].nbytes


_shelf = _Shelf()


@contextmanager
def current(soul: Soul) -> Iterator[Index]:
    """The soul's index, up to date, for this thread alone."""
    slot = _shelf.slot(soul)
    with slot.lock:
        state = _versions_of(soul)
        if not slot.index.can_reach(*state):
            slot.index = Index(soul.pk)
        slot.index.catch_up(*state)
        yield slot.index
        _shelf.weigh(slot)


def _versions_of(soul: Soul) -> tuple[int, int]:
    """In SQL, since every search asks this, and building the query would take longer than running it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT version, erased_version FROM memory_store WHERE soul_id = %s", [soul.pk])
        return cursor.fetchone() or (0, 0)
