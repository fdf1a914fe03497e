"""Measure how close each memory is to a query in meaning, by the cosine of their embeddings."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from inference.embeddings.embedder import Embedder
from inference.embeddings.vectors import Vectors
from memory.search import vector_store
from memory.search.context import Context
from memory.search.keywords import Rows, Scores
from memory.search.vector_store import Labels, SoulVectors

# The centre is the mean of at most this many memories' vectors.
_CENTRE_SAMPLE_SIZE = 2000
# The mean of a few vectors is too close to each of them, so it is shrunk as if by this many zero vectors.
_SHRINKAGE = 20
_UNRELATED = (
    *("The invoice is due at the end of the quarter.", "How do bees find their way home?"),
    *("She repainted the hallway green.", "Which port does the proxy listen on?"),
)


@dataclass(frozen=True)
class Meaning:
    """Each memory's cosine with the query, by its nearest vector, or NaN if it has no vector."""

    cosines: Scores
    centred: Scores
    """The cosine after subtracting the soul's mean vector, to discount what all its memories share."""


@lru_cache(maxsize=4)
def measure_floor(model: Embedder) -> float:
    """Measure the cosine of unrelated texts, which is near 0 for one model and 0.7 for another."""
    found = model.embed(_UNRELATED)
    return float((found @ found.T)[np.triu_indices(len(found), 1)].mean().clip(0, 0.9))


def find_rows(context: Context, labels: Labels) -> Rows:
    """Return each vector's row, or one past the last row if its memory has since changed or gone."""
    (memory_ids, versions), no_row = labels, len(context.ids)
    rows = context.ids.searchsorted(memory_ids).clip(max=no_row - 1)
    is_current = (context.ids[rows] == memory_ids) & (versions > context.versions[rows])
    return np.where(is_current & context.visible[rows], rows, no_row)


class Comparer:
    """A snapshot of an index's vectors and memories, so that a slow embedder blocks no other search."""

    def __init__(self, soul_vectors: SoulVectors, context: Context) -> None:
        self.vectors, self.context = soul_vectors, context
        self._centre_products: Vectors | None = None

    def cosines(self, queries: Vectors) -> Vectors:
        """Return each query's cosine with each memory's nearest vector, or NaN for a memory without one."""
        if queries.shape[1] != self.vectors.dimensions:
            return np.full((len(queries), len(self.context.ids)), np.nan, np.float32)
        labels, products = self.vectors.multiply(queries)
        rows = self._find_rows(labels)
        return np.array([self._max_by_row(rows, each) for each in products])

    def compare(self, query: Vectors) -> Meaning | None:
        """Compare every memory with `query`. Return None if no memory has a vector of its dimensions."""
        if len(query) != self.vectors.dimensions:
            return None
        centre_products = self._centre_products
        if centre_products is None:
            labels, (products, centre_products) = self.vectors.multiply(np.array([query, self._centre]))
            self._centre_products = centre_products if self.vectors.is_in_memory else None
        else:
            labels, (products,) = self.vectors.multiply(query[None])
        rows = self._find_rows(labels)
        if not rows.size or rows.min() == len(self.context.ids):
            return None
        centred = self._compute_centred_cosines(query, products, centre_products)
        return Meaning(self._max_by_row(rows, products), self._max_by_row(rows, centred))

    def compare_with_first(self, rows: Rows, count: int) -> Scores:
        """Return each row's centred cosine with the mean of the first `count` rows."""
        found = self.get_vectors(rows)
        typical = found[:count].mean(axis=0)
        centred = self._compute_centred_cosines(typical, found @ typical, found @ self._centre)
        return centred * found.any(axis=1)

    def get_vectors(self, rows: Rows) -> Vectors:
        """Return one vector for each row, or zeros for a row that has none."""
        if self.vectors.is_in_memory:
            places = self._places[rows]
            if places.min(initial=0) >= 0:
                return self.vectors.held.select(places).unpack()
        found = np.zeros((len(rows), self.vectors.dimensions), np.float32)
        if self.vectors.is_in_memory:
            found[places >= 0] = self.vectors.held.select(places[places >= 0]).unpack()
            return found
        place_of = {row: place for place, row in enumerate(rows.tolist())}
        stored = self.vectors.list_stored().filter(memory__in=self.context.ids[rows].tolist())
        for packed in vector_store.read(stored):
            for row, vector in zip(find_rows(self.context, packed.labels), packed.unpack(), strict=True):
                if row in place_of:
                    found[place_of[row]] = vector
        return found

    @cached_property
    def _held_rows(self) -> Rows:
        return find_rows(self.context, self.vectors.held.labels)

    @cached_property
    def _places(self) -> Rows:
        places = np.full(len(self.context.ids) + 1, -1)
        places[self._held_rows] = np.arange(len(self._held_rows))
        return places

    @cached_property
    def _centre(self) -> Vectors:
        rows = np.flatnonzero(self.context.expects_vector)
        sample = self.get_vectors(rows[:: len(rows) // _CENTRE_SAMPLE_SIZE + 1])
        return sample.sum(axis=0) / np.float32(sample.any(axis=1).sum() + _SHRINKAGE)

    def _find_rows(self, labels: Labels) -> Rows:
        return self._held_rows if self.vectors.is_in_memory else find_rows(self.context, labels)

    def _max_by_row(self, rows: Rows, values: Vectors) -> Scores:
        nearest = np.full(len(self.context.ids) + 1, np.nan, np.float32)
        np.fmax.at(nearest, rows, values)
        return np.minimum(nearest[:-1], 1)

    def _compute_centred_cosines(
        self, query: Vectors, products: Vectors, centre_products: Vectors
    ) -> Vectors:
        """Compute centred cosines from the unit vectors' dot products with the query and with the centre."""
        centre, moved = self._centre, query - self._centre
        radii = np.sqrt(np.maximum(1 + centre @ centre - 2 * centre_products, 1e-4))
        query_radius = max(np.sqrt(moved @ moved), 0.01)
        return np.maximum(products - centre_products - centre @ moved, 0) / (radii * query_radius)
