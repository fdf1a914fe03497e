"""One soul's vectors of one model: held in this process if they fit, else scored where they are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray
from pgvector.django import MaxInnerProduct

from identity import limits
from inference.embeddings.vectors import Vectors
from memory.models import Embedding

# For each vector, its memory's id and the version at which it was saved.
Labels = NDArray[np.int64]

MOST_BYTES = 320 * limits.MIB
# Few enough to stay in the processor's cache between being widened and being multiplied.
_NUMBERS_A_BLOCK = 100_000
_IDS_A_QUERY = 2000


@dataclass(frozen=True)
class Packed:
    """Vectors at one byte a number, which moves a cosine by about 0.001. Each is its code times its scale."""

    labels: Labels
    codes: NDArray[np.int8]
    scales: Vectors

    @classmethod
    def of(cls, labels: Labels, vectors: Vectors) -> "Packed":
        scales = np.maximum(np.abs(vectors).max(axis=1) / 127, np.float32(1e-12))
        return cls(labels, np.rint(vectors / scales[:, None]).astype(np.int8), scales)

    def select(self, places: NDArray[np.intp]) -> "Packed":
        return Packed(self.labels[:, places], self.codes[places], self.scales[places])

    def unpack(self) -> Vectors:
        return self.codes * self.scales[:, None]

    def multiply(self, queries: Vectors) -> Vectors:
        products = np.empty((len(queries), len(self.codes)), np.float32)
        size = max(_NUMBERS_A_BLOCK // self.codes.shape[1], 1)
        for start in range(0, len(self.codes), size):
            block = self.codes[start : start + size].astype(np.float32)
            for query, into in zip(queries, products, strict=True):
                np.dot(block, query, out=into[start : start + size])
        return products * self.scales


def read(rows: QuerySet[Embedding]) -> Iterator[Packed]:
    return _read(list(rows.values_list("pk", flat=True)))


def _read(ids: Sequence[int]) -> Iterator[Packed]:
    for start in range(0, len(ids), _IDS_A_QUERY):
        batch = Embedding.objects.filter(pk__in=ids[start : start + _IDS_A_QUERY]).order_by("pk")
        if rows := list(batch.values_list("memory_id", "version", "vector")):
            memory_ids, versions, vectors = zip(*rows, strict=True)
            yield Packed.of(np.array([memory_ids, versions]), np.array(vectors))


class SoulVectors:
    """Held vectors are never changed where they are, so a shallow copy is a snapshot."""

    def __init__(self, soul_id: int, model: str, dimensions: int) -> None:
        self.soul_id, self.model, self.dimensions = soul_id, model, dimensions
        self.is_held = True
        self._hold_none()
        self._newest = self._store_version = 0

    def _hold_none(self) -> None:
        # With room to spare, so that one more vector seldom copies them all.
        self._room = np.empty((0, self.dimensions), np.int8)
        self.held = Packed(np.empty((2, 0), np.int64), self._room, np.empty(0, np.float32))

    @property
    def nbytes(self) -> int:
        return len(self.held.codes) * (self.dimensions + 20)

    def stored(self) -> QuerySet[Embedding]:
        return Embedding.objects.filter(soul_id=self.soul_id, model=self.model, dimensions=self.dimensions)

    def catch_up(self, store_version: int) -> None:
        if self.is_held and store_version != self._store_version:
            self.add_stored(self.stored().filter(version__gt=self._newest, version__lte=store_version))
        self._store_version = store_version

    def mark_loaded(self, store_version: int) -> None:
        """It has been given all that was saved up to this version, and perhaps some of what came later."""
        self._newest, self._store_version = min(self._newest, store_version), store_version

    def add_stored(self, rows: QuerySet[Embedding]) -> None:
        ids = list(rows.values_list("pk", flat=True))
        if self.make_room(len(ids)):
            for packed in _read(ids):
                self.add(packed)

    def add(self, new: Packed) -> None:
        start, end = len(self.held.codes), len(self.held.codes) + len(new.codes)
        if start < end and self.make_room(len(new.codes)):
            self._room[start:end] = new.codes
            labels = np.hstack([self.held.labels, new.labels])
            self.held = Packed(labels, self._room[:end], np.append(self.held.scales, new.scales))
            self._newest = max(self._newest, int(new.labels[1].max()))

    def make_room(self, more: int) -> bool:
        """Whether the vectors are still held."""
        count = len(self.held.codes)
        if not self.is_held or self.nbytes + more * self.dimensions > MOST_BYTES:
            self.is_held = False
            self._hold_none()
        elif count + more > len(self._room):
            self._room = np.empty((int(1.5 * (count + more)), self.dimensions), np.int8)
            self._room[:count] = self.held.codes
        return self.is_held

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        self.held = self.held.select(np.flatnonzero(wanted))
        self._room = self.held.codes

    def multiply(self, queries: Vectors) -> tuple[Labels, Vectors]:
        """A row for each query, a column for every vector, so that no filter leaves a search short."""
        if self.is_held:
            return self.held.labels, self.held.multiply(queries)
        if connection.vendor == "postgresql":
            products = [-MaxInnerProduct("vector", query) for query in queries]
            rows = list(self.stored().values_list("memory_id", "version", *products))
            table = np.array(rows).reshape(-1, 2 + len(queries)).T
            return table[:2].astype(np.int64), table[2:].astype(np.float32)
        labels, parts = [self.held.labels], [queries[:, :0]]
        for packed in read(self.stored()):
            labels.append(packed.labels)
            parts.append(packed.multiply(queries))
        return np.hstack(labels), np.hstack(parts)
