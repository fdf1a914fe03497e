"""BM25 over rows of text, to which a row can be added, or in which one replaced, without a rebuild."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory.search import terms

Scores = NDArray[np.float32]
Rows = NDArray[np.intp]
# Each of an entity's names, as terms.
Names = Sequence[Sequence[str]]

K1, B = 1.2, 0.3
# In average lengths. Without a limit, a long memory among short ones could not be found by any word.
LONGEST = 4
UNFINISHED = 0.5
MOST_TERMS = 100
_HEAD = 2


@dataclass(frozen=True)
class Match:
    """For each row. A score is near 1 when a row has each term once, and `share` is then exactly 1."""

    direct: Scores
    by_alias: Scores
    share: Scores


class Keywords:
    """Each text that a row has had is a document. Postings only grow, and a replaced document has no row."""

    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}
        self._starting: dict[str, list[str]] = defaultdict(list)
        self._row_of = array("i")
        self._document_of = array("i")
        self._lengths = array("f")
        self.nbytes = 0

    def put(self, row: int, text: str) -> None:
        """Replace a row, or add the next."""
        document, found = len(self._row_of), terms.of_text(text)
        self._row_of.append(row)
        if row == len(self._lengths):
            self._document_of.append(document)
            self._lengths.append(len(found))
        else:
            self._row_of[self._document_of[row]] = -1
            self._document_of[row], self._lengths[row] = document, len(found)
        for term in found:
            if (postings := self._postings.get(term)) is None:
                postings = self._postings[term] = array("i")
                self._starting[term[:_HEAD]].append(term)
                self.nbytes += 200
            postings.append(document)
        self.nbytes += 4 * len(found) + 12

    def match(self, query: str, entities: Sequence[Names] = ()) -> Match:
        """A row that has one name of an entity is taken to have the one that the query uses."""
        asked, lengths = self._rarest(terms.of_query(query)), np.array(self._lengths)
        direct, by_alias, share = np.zeros((3, len(lengths)), np.float32)
        damping = K1 * (1 - B + B * np.minimum(lengths / max(lengths.mean(), 1), LONGEST))
        naming = self._naming(entities, asked)
        unfinished = terms.unfinished(query)
        total = 0.0
        for term in asked:
            rows, counts = self._occurrences(term)
            certainty = 1.0
            if not rows.size and unfinished and term in terms.of_word(unfinished):
                rows, counts = self._occurrences(*self._completions(unfinished))
                certainty = UNFINISHED
            others = np.setdiff1d(naming[term], rows, assume_unique=True) if term in naming else rows[:0]
            having = max(rows.size + others.size, 1)
            weight = math.log(1 + (len(lengths) - having + 0.5) / (having + 0.5))
            total += weight
            direct[rows] += certainty * weight * (K1 + 1) * counts / (counts + damping[rows])
            by_alias[others] += weight * (K1 + 1) / (1 + damping[others])
            share[rows] += certainty * weight
            share[others] += weight
        total = total or 1.0
        return Match(direct / total, by_alias / total, np.minimum(share / total, 1))

    def having(self, asked: Collection[str], entities: Sequence[Names] = ()) -> dict[str, Rows]:
        """The rows of each term that any has, under another name of the same entity too."""
        found = {term: self._occurrences(term)[0] for term in asked if term in self._postings}
        for term, rows in self._naming(entities, asked).items():
            found[term] = np.union1d(found.get(term, rows), rows)
        return found

    def overlap(self, text: str) -> Scores:
        """For each row, the terms that it shares with `text`, as a part of those that either has."""
        own, lengths = Counter(terms.of_text(text)), np.array(self._lengths)
        shared = np.zeros_like(lengths)
        for term, count in own.items():
            rows, counts = self._occurrences(term)
            shared[rows] += np.minimum(counts, count)
        return shared / np.maximum(lengths + own.total() - shared, 1)

    def _rarest(self, asked: list[str]) -> list[str]:
        if len(asked) <= MOST_TERMS:
            return asked
        known = [term for term in asked if term in self._postings]
        return sorted(known, key=lambda term: len(self._postings[term]))[:MOST_TERMS]

    def _occurrences(self, *any_of: str) -> tuple[Rows, Scores]:
        """The rows that have any of these terms, and how often."""
        postings = np.frombuffer(b"".join(self._postings.get(term, b"") for term in any_of), np.intc)
        rows, counts = np.unique(np.frombuffer(self._row_of, np.intc)[postings], return_counts=True)
        live = rows >= 0
        return rows[live].astype(np.intp), counts[live].astype(np.float32)

    def _completions(self, word: str) -> list[str]:
        """The terms that `word` could grow into, as "hik" and "hikin" both could into "hike"."""
        return [
            term
            for term in self._starting.get(word[:_HEAD], ())
            if term.startswith(word)
            or (len(term) >= max(4, len(word) - 2) and word.startswith(term.rstrip("ei")))
        ]

    def _naming(self, entities: Sequence[Names], asked: Collection[str]) -> dict[str, Rows]:
        """For each asked term that is part of a name, the rows that have any whole name of that entity."""
        naming: dict[str, Rows] = {}
        for names in entities:
            rows = np.unique(np.concatenate([self._having_all(name) for name in names]))
            naming |= {term: rows for name in names for term in name if term in asked}
        return naming

    def _having_all(self, name: Sequence[str]) -> Rows:
        rows, counts = np.unique(
            np.concatenate([self._occurrences(term)[0] for term in name]), return_counts=True
        )
        return rows[counts == len(name)]
