"""How close each memory is to a query in meaning."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from inference.embeddings.embedder import Embedder
from inference.embeddings.vectors import Vectors
from memory.search import vector_store
from memory.search.context import Context
from memory.search.keywords import Rows, Scores
from memory.search.vector_store import Labels, SoulVectors

# The centre is the mean of at most so many memories' vectors.
_SAMPLE = 2000
# The mean of a few vectors is mostly those vectors, so it is drawn towards zero as if by so many more.
_SHRINKAGE = 20
_UNRELATED = (
    *("The invoice is due at the end of the quarter.", "How do bees find their way home?"),
    *("She repainted the hallway green.", "Which port does the proxy listen on?"),
)


@dataclass(frozen=True)
class Meaning:
    """For each memory, by its nearest vector, or NaN if it has none."""

    cosines: Scores
    centred: Scores
    """As seen from the soul's centre, so that what all its memories have in common counts for nothing."""


@lru_cache(maxsize=4)
def measure_floor(model: Embedder) -> float:
    """The cosine of unrelated texts, which is near 0 for one model and 0.7 for another."""
    found = model.embed(_UNRELATED)
    return float((found @ found.T)[np.triu_indices(len(found), 1)].mean().clip(0, 0.9))


def find_rows(context: Context, labels: Labels) -> Rows:
    """Each vector's row, or one past the last if its memory has changed or gone since."""
    (memory_ids, versions), spare = labels, len(context.ids)
    rows = context.ids.searchsorted(memory_ids).clip(max=spare - 1)
    is_current = (context.ids[rows] == memory_ids) & (versions > context.versions[rows])
    return np.where(is_current & context.visible[rows], rows, spare)


class Comparer:
    """An index's vectors and memories at one moment, so that a slow embedder holds up no other search."""

    def __init__(self, soul_vectors: SoulVectors, context: Context) -> None:
        self.vectors, self.context = soul_vectors, context
        self._towards_centre: Vectors | None = None

    def cosines(self, queries: Vectors) -> Vectors:
        """For each query and memory, that of the nearest vector, or NaN if it has none."""
        if queries.shape[1] != self.vectors.dimensions:
            return np.full((len(queries), len(self.context.ids)), np.nan, np.float32)
        labels, products = self.vectors.multiply(queries)
        rows = self._find_rows(labels)
        return np.array([self._nearest(rows, each) for each in products])

    def compare(self, query: Vectors) -> Meaning | None:
        """None if no memory has a vector like this one."""
        if len(query) != self.vectors.dimensions:
            return None
        towards = self._towards_centre
        if towards is None:
            labels, (products, towards) = self.vectors.multiply(np.array([query, self._centre]))
            self._towards_centre = towards if self.vectors.is_held else None
        else:
            labels, (products,) = self.vectors.multiply(query[None])
        rows = self._find_rows(labels)
        if not rows.size or rows.min() == len(self.context.ids):
            return None
        centred = self._centre_cosines(query, products, towards)
        return Meaning(self._nearest(rows, products), self._nearest(rows, centred))

    def compare_with_first(self, rows: Rows, count: int) -> Scores:
        """Each row's centred cosine with the mean of the first `count`."""
        found = self.get_vectors(rows)
        typical = found[:count].mean(axis=0)
        return self._centre_cosines(typical, found @ typical, found @ self._centre) * found.any(axis=1)

    def get_vectors(self, rows: Rows) -> Vectors:
        """One vector of each row, or zeros."""
        if self.vectors.is_held:
            places = self._places[rows]
            if places.min(initial=0) >= 0:
                return self.vectors.held.select(places).unpack()
        found = np.zeros((len(rows), self.vectors.dimensions), np.float32)
        if self.vectors.is_held:
            found[places >= 0] = self.vectors.held.select(places[places >= 0]).unpack()
            return found
        place_of = {row: place for place, row in enumerate(rows.tolist())}
        for packed in vector_store.read(
            self.vectors.stored().filter(memory__in=self.context.ids[rows].tolist())
        ):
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
        sample = self.get_vectors(rows[:: len(rows) // _SAMPLE + 1])
        return sample.sum(axis=0) / np.float32(sample.any(axis=1).sum() + _SHRINKAGE)

    def _find_rows(self, labels: Labels) -> Rows:
        return self._held_rows if self.vectors.is_held else find_rows(self.context, labels)

    def _nearest(self, rows: Rows, values: Vectors) -> Scores:
        nearest = np.full(len(self.context.ids) + 1, np.nan, np.float32)
        np.fmax.at(nearest, rows, values)
        return np.minimum(nearest[:-1], 1)

    def _centre_cosines(self, query: Vectors, products: Vectors, towards: Vectors) -> Vectors:
        """From unit vectors' products with the query and with the centre."""
        centre, moved = self._centre, query - self._centre
        radii = np.sqrt(np.maximum(1 + centre @ centre - 2 * towards, 1e-4))
        return np.maximum(products - towards - centre @ moved, 0) / (
            radii * max(np.sqrt(moved @ moved), 0.01)
        )
