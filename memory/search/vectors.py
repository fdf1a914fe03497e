"""One soul's vectors of one model: held in this process if they fit, else scored where they are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray
from pgvector.django import MaxInnerProduct

from identity import limits
from inference.vectors import Vectors
from memory.models import Embedding

# For each vector, its memory's id and the version at which it was saved.
Labels = NDArray[np.int64]

MOST_BYTES = 320 * limits.MIB
_BLOCK_BYTES = 2 * limits.MIB
_MOST_IDS = 2000


class SoulVectors:
    """Its arrays and lists are replaced and never changed, so a shallow copy is a snapshot."""

    def __init__(self, soul_id: int, model: str, dimensions: int) -> None:
        self.soul_id, self.model, self.dimensions = soul_id, model, dimensions
        self.held = True
        self._block_rows = min(_BLOCK_BYTES // (4 * dimensions), _MOST_IDS)
        # In blocks, so that one more vector never copies them all.
        self._blocks: list[Vectors] = []
        self._labels: Labels = np.empty((2, 0), np.int64)
        self._newest = self._store_version = 0

    @property
    def nbytes(self) -> int:
        return self._labels.shape[1] * (4 * self.dimensions + 16)

    def stored(self) -> QuerySet[Embedding]:
        return Embedding.objects.filter(soul_id=self.soul_id, model=self.model, dimensions=self.dimensions)

    def catch_up(self, store_version: int) -> None:
        if not self.held or store_version == self._store_version:
            return
        rows = self.stored().filter(version__gt=self._newest, version__lte=store_version)
        ids = list(rows.values_list("pk", flat=True))
        if self.nbytes + len(ids) * 4 * self.dimensions > MOST_BYTES:
            self.held, self._blocks, self._labels = False, [], self._labels[:, :0].copy()
        elif new := list(self._read(ids)):
            self._labels = np.hstack([self._labels, *(labels for labels, _ in new)])
            self._newest = int(self._labels[1].max())
            blocks = list(self._blocks)
            for _, block in new:
                fits = blocks and len(blocks[-1]) + len(block) <= self._block_rows
                blocks.append(np.vstack([blocks.pop(), block]) if fits else block)
            self._blocks = blocks
        self._store_version = store_version

    def cosines(self, queries: Vectors) -> tuple[Labels, Vectors]:
        """A row for each query, a column for each vector. Exact, so no filter leaves a search short."""
        if self.held:
            labels, parts = [self._labels], [queries @ block.T for block in self._blocks]
        elif connection.vendor == "postgresql":
            products = [-MaxInnerProduct("vector", query) for query in queries]
            rows = list(self.stored().values_list("memory_id", "version", *products))
            table = np.array(rows).reshape(-1, 2 + len(queries)).T
            labels, parts = [table[:2].astype(np.int64)], [table[2:].astype(np.float32)]
        else:
            labels, parts = [self._labels], []
            for block_labels, block in self._read(list(self.stored().values_list("pk", flat=True))):
                labels.append(block_labels)
                parts.append(queries @ block.T)
        return np.hstack(labels), np.hstack([queries[:, :0], *parts])

    def _read(self, ids: Sequence[int]) -> Iterator[tuple[Labels, Vectors]]:
        for start in range(0, len(ids), self._block_rows):
            batch = Embedding.objects.filter(pk__in=ids[start : start + self._block_rows])
            if rows := list(batch.values_list("memory_id", "version", "vector")):
                memory_ids, versions, vectors = zip(*rows, strict=True)
                yield np.array([memory_ids, versions]), np.array(vectors)


@dataclass(frozen=True)
class Comparer:
    """An index's vectors and memories at one moment, so that a slow embedder holds up no other search."""

    vectors: SoulVectors
    ids: NDArray[np.int64]
    versions: NDArray[np.int64]

    def cosines(self, queries: Vectors) -> Vectors:
        """For each query and memory, that of the nearest passage, or NaN if its text has no vector yet."""
        spare = len(self.ids)
        nearest = np.full((len(queries), spare + 1), np.nan, np.float32)
        if queries.shape[1] == self.vectors.dimensions:
            (memory_ids, versions), found = self.vectors.cosines(queries)
            rows = self.ids.searchsorted(memory_ids).clip(max=spare - 1)
            rows[(self.ids[rows] != memory_ids) | (versions <= self.versions[rows])] = spare
            for into, values in zip(nearest, found, strict=True):
                np.fmax.at(into, rows, values)
        return nearest[:, :spare].clip(-1, 1)
