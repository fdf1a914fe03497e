"""Which documents have which terms, packed into arrays that are quick to save and to load."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

Documents = NDArray[np.intc]

_BYTES_PER_TERM = 70


@dataclass(frozen=True)
class Postings:
    """`terms` are sorted. A document is listed once for each time that it has a term."""

    terms: list[str]
    starts: NDArray[np.int64]
    documents: Documents

    @classmethod
    def pack(cls, by_term: Mapping[str, "array[int]"]) -> "Postings":
        terms = sorted(by_term)
        lists = [by_term[term] for term in terms]
        return cls(terms, np.cumsum([0, *map(len, lists)]), np.frombuffer(b"".join(lists), np.intc))

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_TERM * len(self.terms) + self.documents.nbytes

    def find(self, term: str) -> Documents:
        position = bisect_left(self.terms, term)
        if position == len(self.terms) or self.terms[position] != term:
            return self.documents[:0]
        return self.documents[self.starts[position] : self.starts[position + 1]]

    def find_terms(self, prefix: str) -> list[str]:
        return self.terms[bisect_left(self.terms, prefix) : bisect_left(self.terms, f"{prefix}\U0010ffff")]

    def keep(self, wanted: NDArray[np.bool_]) -> "Postings":
        """Return the postings of only the wanted documents, without the terms that none of them has."""
        kept = wanted[self.documents]
        if kept.all():
            return self
        starts = np.append(0, kept.cumsum())[self.starts]
        used = np.diff(starts) > 0
        return Postings(list(compress(self.terms, used)), starts[np.append(True, used)], self.documents[kept])
