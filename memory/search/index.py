"""The in-memory search index of each soul. Every use first reads the changes since the last use."""

import re
import threading
from array import array
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import partial
from itertools import chain

import numpy as np
from django.db import connection, transaction

from identity import limits
from identity.models import Soul
from inference.embeddings.embedder import Embedder
from memory.search import columns, relations, segments
from memory.search.columns import Columns, Row
from memory.search.context import Context, Numbers
from memory.search.keywords import Keywords
from memory.search.vector_store import SoulVectors
from memory.search.vectors import Comparer, find_rows
from textlib import terms

MAX_BYTES = 400 * limits.MIB
_BYTES_PER_ROW, _BYTES_PER_SOUL = columns.BYTES_PER_ROW + 80, 4000
_CAPITALISED = re.compile(r"(?<=\w )[A-Z][a-z]+")
_MAX_NAMES, _MIN_SESSIONS = 10, 6


class Index:
    """A row for each memory, in the order of their ids. An erased memory leaves an empty row."""

    def __init__(self, soul_id: int, zone: tzinfo) -> None:
        self.soul_id, self.zone = soul_id, zone
        self.keywords, self.relations = Keywords(), relations.Relations()
        self.ids = array("q")
        self._columns = columns.build([], zone)
        self._added: list[Columns] = []
        self._context: Context | None = None
        self._vectors: SoulVectors | None = None
        self._comparer: Comparer | None = None
        # Store versions: the last one read and committed, the last one read, and that of the last erasure.
        self._committed = self._seen = self._erased = 0

    @property
    def nbytes(self) -> int:
        rows = _BYTES_PER_SOUL + _BYTES_PER_ROW * len(self.ids)
        return rows + self.keywords.nbytes + (self._vectors.nbytes if self._vectors else 0)

    @property
    def context(self) -> Context:
        """A snapshot, which later changes to the index leave as it is."""
        if self._context is None:
            self._context = Context.from_columns(self._get_columns())
        return self._context

    def find_subjects(self, asked: Iterable[str]) -> list[str]:
        """Return the terms in `asked` that are the subject (the opening word) of some fact."""
        return [term for term in asked if columns.hash_label(term) in self.context.subject_counts]

    def is_common_subject(self, subject: str) -> bool:
        """Return whether so many memories start with this name that it does not tell them apart."""
        return self.context.subject_counts[columns.hash_label(subject)] >= max(10, len(self.ids) / 10)

    def find_owner_names(self, query: str) -> set[str]:
        """Find the query's names that the assistant says in many sessions, and the user hardly ever."""
        names = [
            term for word in _CAPITALISED.findall(query)[:_MAX_NAMES] for term in terms.analyze_query(word)
        ]
        assistant, found = self.context.assistant, set()
        for term, rows in self.keywords.find_rows_by_term(names).items():
            by_assistant = int(assistant[rows].sum())
            min_count = max(10, int(np.count_nonzero(assistant)) // 20, 10 * (len(rows) - by_assistant))
            if by_assistant >= min_count and len(np.unique(self.context.threads[rows])) >= _MIN_SESSIONS:
                found.add(term)
        return found

    def get_comparer(self, model: Embedder) -> Comparer:
        space = model.name, model.dimensions
        if not self._vectors or (self._vectors.model, self._vectors.dimensions) != space:
            self._vectors, self._comparer = SoulVectors(self.soul_id, *space), None
            segments.load_vectors(self._vectors, self.context.ids, self.zone)
            self._vectors.mark_loaded(self._seen)
        self._vectors.catch_up(self._seen)
        if not self._comparer or self._comparer.vectors.held is not self._vectors.held:
            self._comparer = Comparer(copy(self._vectors), self.context)
        return self._comparer

    def catch_up(self, version: int, erased_version: int) -> bool:
        """Read the changes up to `version`.

        Return False if the database was restored and a rebuild is needed.
        """
        is_after_erasure = erased_version != self._erased and bool(self.ids)
        if version < self._committed or (is_after_erasure and erased_version <= self._committed):
            return False
        self._seen, self._erased = version, erased_version
        if version == self._committed:
            return True
        if not self.ids:
            changed = self._load_segments()
        elif is_after_erasure:
            changed = self._drop_erased(*_read_versions(self.soul_id, after=0))
        else:
            changed, _ = _read_versions(self.soul_id, after=self._committed)
        known = changed[changed <= self.ids[-1]] if self.ids else changed[:0]
        if known.size and not np.isin(known, self._get_columns()["ids"]).all():
            return False
        self._load_rows(changed.tolist())
        if is_after_erasure:
            self._drop_replaced()
        self.relations = relations.read(self.soul_id)
        # Wait for the commit: a rolled-back version number is reused, and must then be read again.
        transaction.on_commit(partial(self._confirm, version))
        return True

    def _confirm(self, version: int) -> None:
        self._committed = max(self._committed, version)

    def _load_segments(self) -> Numbers:
        """Load the saved segments and the memories between them.

        Return the ids of later or changed memories.
        """
        saved = segments.read(self.soul_id, self.zone)
        ids, versions = _read_versions(self.soul_id, after=0)
        for segment in saved:
            start = ids.searchsorted(self.ids[-1], "right") if self.ids else 0
            self._load_rows(ids[start : ids.searchsorted(segment.columns["ids"][0])].tolist())
            self.keywords.extend(segment.postings, segment.lengths)
            self._add(segment.columns)
        return self._drop_erased(ids, versions) if saved else ids

    def _drop_erased(self, ids: Numbers, versions: Numbers) -> Numbers:
        """Empty the rows of memories that are gone, and return the ids of those that have changed."""
        held = self._get_columns()
        gone = held["ids"][(held["versions"] > 0) & ~np.isin(held["ids"], ids)]
        self._replace([Row(pk, 0, "", columns.NO_TIME, hidden=True) for pk in gone.tolist()])
        rows = held["ids"].searchsorted(ids).clip(max=len(self.ids) - 1)
        is_same = (held["ids"][rows] == ids) & (held["versions"][rows] == versions)
        return ids[~is_same]

    def _drop_replaced(self) -> None:
        """Remove erased text and its vectors from this process, since a vector reveals its words."""
        self.keywords.drop_replaced()
        if self._vectors:
            self._vectors.keep(find_rows(self.context, self._vectors.held.labels) < len(self.ids))

    def _load_rows(self, ids: Sequence[int]) -> None:
        last = self.ids[-1] if self.ids else 0
        for rows in columns.read(ids):
            self._replace([row for row in rows if row.id <= last])
            if new := [row for row in rows if row.id > last]:
                for number, row in enumerate(new, len(self.ids)):
                    self.keywords.put(number, *row.words)
                self._add(columns.build(new, self.zone))

    def _add(self, new: Columns) -> None:
        self.ids.frombytes(new["ids"].tobytes())
        self._added.append(new)
        self._context = self._comparer = None

    def _replace(self, rows: Sequence[Row]) -> None:
        if not rows:
            return
        held = self._get_columns()
        numbers = held["ids"].searchsorted([row.id for row in rows]).tolist()
        for number, row in zip(numbers, rows, strict=True):
            self.keywords.put(number, *row.words)
        self._columns = columns.overwrite(held, numbers, columns.build(rows, self.zone))
        self._context = self._comparer = None

    def _get_columns(self) -> Columns:
        if self._added:
            self._columns, self._added = columns.join([self._columns, *self._added]), []
        return self._columns


def _read_versions(soul_id: int, after: int) -> tuple[Numbers, Numbers]:
    """Read the ids and versions of the memories that changed after a version, sorted by id."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, version FROM memory_memory WHERE soul_id = %s AND version > %s", [soul_id, after]
        )
        ids, versions = np.fromiter(chain.from_iterable(cursor.fetchall()), np.int64).reshape(-1, 2).T
    # Sort in Python: with ORDER BY, the database may scan the whole soul.
    order = ids.argsort()
    return ids[order], versions[order]


@dataclass
class _Slot:
    index: Index
    lock: threading.Lock = field(default_factory=threading.Lock)
    nbytes: int = 0


class _IndexCache:
    """An LRU cache of indexes, limited by their total size. The latest index is kept, however large."""

    def __init__(self) -> None:
        self._slots: OrderedDict[tuple[int, datetime], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def get_slot(self, soul: Soul) -> _Slot:
        # An id alone could be that of an earlier soul, in a database that has been replaced since.
        key = soul.pk, soul.created_at
        with self._lock:
            if key not in self._slots:
                self._slots[key] = _Slot(Index(soul.pk, soul.owner.zone))
            self._slots.move_to_end(key)
            return self._slots[key]

    def update_size(self, slot: _Slot) -> None:
        nbytes = slot.index.nbytes
        if slot.nbytes == nbytes:
            return
        with self._lock:
            slot.nbytes = nbytes
            total = sum(each.nbytes for each in self._slots.values())
            while total > MAX_BYTES and len(self._slots) > 1:
                total -= self._slots.popitem(last=False)[1].nbytes


_cache = _IndexCache()


@contextmanager
def current(soul: Soul) -> Iterator[Index]:
    """Yield the soul's index, up to date and locked for this thread."""
    slot = _cache.get_slot(soul)
    with slot.lock:
        state, zone = _read_store_versions(soul), soul.owner.zone
        try:
            # Which day "tomorrow" meant depends on the time zone.
            if slot.index.zone != zone or not slot.index.catch_up(*state):
                slot.index = Index(soul.pk, zone)
                slot.index.catch_up(*state)
        except BaseException:
            # An index that has applied half of a change cannot apply the rest, so discard it.
            slot.index = Index(soul.pk, zone)
            raise
        yield slot.index
        _cache.update_size(slot)


def _read_store_versions(soul: Soul) -> tuple[int, int]:
    """Use plain SQL: every search calls this, and building a queryset takes longer than the query."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT version, erased_version FROM memory_store WHERE soul_id = %s", [soul.pk])
        return cursor.fetchone() or (0, 0)
