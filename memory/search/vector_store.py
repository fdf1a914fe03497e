"""A soul's vectors of one model: kept in memory if they fit, and otherwise scored from the database."""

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

MAX_BYTES = 320 * limits.MIB
# Few enough to stay in the CPU cache between the conversion to float and the multiplication.
_NUMBERS_PER_BLOCK = 100_000
_IDS_PER_QUERY = 2000


@dataclass(frozen=True)
class QuantizedVectors:
    """Vectors at one byte a number, which changes a cosine by about 0.001.

    A vector is its code times its scale.
    """

    labels: Labels
    codes: NDArray[np.int8]
    scales: Vectors

    @classmethod
    def quantize(cls, labels: Labels, vectors: Vectors) -> "QuantizedVectors":
        scales = np.maximum(np.abs(vectors).max(axis=1) / 127, np.float32(1e-12))
        return cls(labels, np.rint(vectors / scales[:, None]).astype(np.int8), scales)

    def select(self, places: NDArray[np.intp]) -> "QuantizedVectors":
        return QuantizedVectors(self.labels[:, places], self.codes[places], self.scales[places])

    def unpack(self) -> Vectors:
        return self.codes * self.scales[:, None]

    def multiply(self, queries: Vectors) -> Vectors:
        products = np.empty((len(queries), len(self.codes)), np.float32)
        size = max(_NUMBERS_PER_BLOCK // self.codes.shape[1], 1)
        for start in range(0, len(self.codes), size):
            block = self.codes[start : start + size].astype(np.float32)
            for query, into in zip(queries, products, strict=True):
                np.dot(block, query, out=into[start : start + size])
        return products * self.scales


def read(rows: QuerySet[Embedding]) -> Iterator[QuantizedVectors]:
    return _read_by_ids(list(rows.values_list("pk", flat=True)))


def _read_by_ids(ids: Sequence[int]) -> Iterator[QuantizedVectors]:
    for start in range(0, len(ids), _IDS_PER_QUERY):
        batch = Embedding.objects.filter(pk__in=ids[start : start + _IDS_PER_QUERY]).order_by("pk")
        if rows := list(batch.values_list("memory_id", "version", "vector")):
            memory_ids, versions, vectors = zip(*rows, strict=True)
            yield QuantizedVectors.quantize(np.array([memory_ids, versions]), np.array(vectors))


class SoulVectors:
    """The vectors in `held` are never changed in place, so a shallow copy of this object is a snapshot."""

    def __init__(self, soul_id: int, model: str, dimensions: int) -> None:
        self.soul_id, self.model, self.dimensions = soul_id, model, dimensions
        self.is_in_memory = True
        self._clear()
        self._newest = self._store_version = 0

    def _clear(self) -> None:
        # `reserve` over-allocates the buffer, so that adding a vector seldom copies all the others.
        self._buffer = np.empty((0, self.dimensions), np.int8)
        self.held = QuantizedVectors(np.empty((2, 0), np.int64), self._buffer, np.empty(0, np.float32))

    @property
    def nbytes(self) -> int:
        return len(self.held.codes) * (self.dimensions + 20)

    def list_stored(self) -> QuerySet[Embedding]:
        return Embedding.objects.filter(soul_id=self.soul_id, model=self.model, dimensions=self.dimensions)

    def catch_up(self, store_version: int) -> None:
        if self.is_in_memory and store_version != self._store_version:
            self.add_stored(self.list_stored().filter(version__gt=self._newest, version__lte=store_version))
        self._store_version = store_version

    def mark_loaded(self, store_version: int) -> None:
        """Record that all vectors saved up to this version have been added, and perhaps some later ones."""
        self._newest, self._store_version = min(self._newest, store_version), store_version

    def add_stored(self, rows: QuerySet[Embedding]) -> None:
        ids = list(rows.values_list("pk", flat=True))
        if self.reserve(len(ids)):
            for packed in _read_by_ids(ids):
                self.add(packed)

    def add(self, new: QuantizedVectors) -> None:
        start, end = len(self.held.codes), len(self.held.codes) + len(new.codes)
        if start < end and self.reserve(len(new.codes)):
            self._buffer[start:end] = new.codes
            labels = np.hstack([self.held.labels, new.labels])
            self.held = QuantizedVectors(labels, self._buffer[:end], np.append(self.held.scales, new.scales))
            self._newest = max(self._newest, int(new.labels[1].max()))

    def reserve(self, more: int) -> bool:
        """Make room for `more` vectors, or drop them all if they would not fit. Return whether they fit."""
        count = len(self.held.codes)
        if not self.is_in_memory or self.nbytes + more * self.dimensions > MAX_BYTES:
            self.is_in_memory = False
            self._clear()
        elif count + more > len(self._buffer):
            self._buffer = np.empty((int(1.5 * (count + more)), self.dimensions), np.int8)
            self._buffer[:count] = self.held.codes
        return self.is_in_memory

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        self.held = self.held.select(np.flatnonzero(wanted))
        self._buffer = self.held.codes

    def multiply(self, queries: Vectors) -> tuple[Labels, Vectors]:
        """Return the labels, and the dot products with a row for each query and a column for each vector.

        Every vector is scored, so that a filter cannot leave a search with too few results.
        """
        if self.is_in_memory:
            return self.held.labels, self.held.multiply(queries)
        if connection.vendor == "postgresql":
            products = [-MaxInnerProduct("vector", query) for query in queries]
            rows = list(self.list_stored().values_list("memory_id", "version", *products))
            table = np.array(rows).reshape(-1, 2 + len(queries)).T
            return table[:2].astype(np.int64), table[2:].astype(np.float32)
        labels, parts = [self.held.labels], [queries[:, :0]]
        for packed in read(self.list_stored()):
            labels.append(packed.labels)
            parts.append(packed.multiply(queries))
        return np.hstack(labels), np.hstack(parts)
