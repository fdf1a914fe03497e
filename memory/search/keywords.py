"""BM25 over rows of text, to which a row can be added, or in which one replaced, without a rebuild."""

import math
from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from memory.search.postings import Documents, Postings
from textlib import terms

Scores = NDArray[np.float32]
Rows = NDArray[np.intp]
# Each of an entity's names, as terms.
Names = Sequence[Sequence[str]]

K1, B = 1.2, 0.3
# Below 1, since the rarest word of a question is often one of its phrasing and not of its subject.
IDF_POWER = 0.85
# In average lengths. Without a limit, a long memory among short ones could not be found by any word.
LONGEST = 4
# For a term that no row has, and that is taken for one that it could be.
GUESSED = 0.5
MOST_TERMS = 100
_SHORTEST_UNFINISHED, _SHORTEST_ROOT, _LONGEST_ENDING = 2, 6, 3
# Before a term of a row's context. No term has this character.
IN_CONTEXT = "^"
_BYTES_A_TERM = 200


@dataclass(frozen=True)
class Match:
    """For each row. A score is near 1 when a row has each term once.

    `share` is the part of the query's weight (IDF) that a row has, in its text or in its context.
    """

    direct: Scores
    by_alias: Scores
    by_context: Scores
    share: Scores


class Keywords:
    """Each text that a row has had is a document. Postings only grow, and a replaced document has no row."""

    def __init__(self) -> None:
        self._packed: list[Postings] = []
        self._recent: dict[str, array[int]] = {}
        self._row_of = array("i")
        self._document_of = array("i")
        self._lengths = array("f")
        self._damping: Scores | None = None
        self.nbytes = 0

    def put(self, row: int, text: str, context: str = "") -> None:
        """Replace a row, or add the next."""
        document, found = len(self._row_of), terms.of_text(text)
        self._row_of.append(row)
        if row == len(self._lengths):
            self._document_of.append(document)
            self._lengths.append(len(found))
        else:
            self._row_of[self._document_of[row]] = -1
            self._document_of[row], self._lengths[row] = document, len(found)
        if context:
            found = found + [IN_CONTEXT + term for term in set(terms.of_text(context)).difference(found)]
        for term in found:
            if (postings := self._recent.get(term)) is None:
                postings = self._recent[term] = array("i")
                self.nbytes += _BYTES_A_TERM
            postings.append(document)
        self.nbytes += 4 * len(found) + 12
        self._damping = None

    def pack(self) -> tuple[Postings, Scores]:
        """The postings and lengths of rows that were each put once, for `extend`."""
        return Postings.pack(self._recent), np.array(self._lengths)

    def extend(self, postings: Postings, lengths: Scores) -> None:
        """Add the next rows."""
        document, row, numbers = len(self._row_of), len(self._lengths), np.arange(len(lengths), dtype=np.intc)
        self._packed.append(replace(postings, documents=postings.documents + document))
        self._row_of.frombytes((numbers + row).tobytes())
        self._document_of.frombytes((numbers + document).tobytes())
        self._lengths.frombytes(lengths.tobytes())
        self.nbytes += postings.nbytes + 12 * len(lengths)
        self._damping = None

    def drop_replaced(self) -> None:
        """Forget the words of every text that has been replaced."""
        current = np.array(self._row_of) >= 0
        every = [*self._packed, Postings.pack(self._recent)]
        self._packed = [kept for each in every if (kept := each.keep(current)).terms]
        self._recent = {}
        self.nbytes = sum(each.nbytes for each in self._packed) + 12 * len(current)

    def match(self, query: str, entities: Sequence[Names] = ()) -> Match:
        """A row that has one name of an entity is taken to have the one that the query uses."""
        asked, damping = self._rarest(terms.of_query(query)), self._get_damping()
        direct, by_alias, by_context, share = scores = np.zeros((4, len(damping)), np.float32)
        naming = self._naming(entities, asked)
        unfinished = terms.unfinished(query)
        total = total_idf = 0.0
        for term in asked:
            forms, certainty = [term], 1.0
            rows, counts = self._occurrences(term)
            if not rows.size:
                is_unfinished = bool(unfinished) and term in terms.of_word(unfinished)
                guesses = [*(self._completions(unfinished) if is_unfinished else ()), *self._relatives(term)]
                forms, certainty = list({term, *guesses}), GUESSED
                rows, counts = self._occurrences(*forms)
            in_context = self._find_rows(*(IN_CONTEXT + form for form in forms))
            others = np.setdiff1d(naming[term], rows, assume_unique=True) if term in naming else rows[:0]
            having = max(rows.size + others.size, 1)
            idf = math.log(1 + (len(damping) - having + 0.5) / (having + 0.5))
            weight = idf**IDF_POWER
            total, total_idf = total + weight, total_idf + idf
            direct[rows] += certainty * weight * (K1 + 1) * counts / (counts + damping[rows])
            share[rows] += certainty * idf
            for into, found in ((by_alias, others), (by_context, in_context)):
                if found.size:
                    into[found] += weight * (K1 + 1) / (1 + damping[found])
                    share[found] += idf
        scores[:3] /= total or 1.0
        return Match(direct, by_alias, by_context, np.minimum(share / (total_idf or 1.0), 1))

    def having(self, asked: Collection[str], entities: Sequence[Names] = ()) -> dict[str, Rows]:
        """The rows of each term that any has, under another name of the same entity too."""
        found = {term: rows for term in asked if (rows := self._occurrences(term)[0]).size}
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

    def _get_damping(self) -> Scores:
        if self._damping is None:
            lengths = np.array(self._lengths)
            self._damping = K1 * (1 - B + B * np.minimum(lengths / max(lengths.mean(), 1), LONGEST))
        return self._damping

    def _rarest(self, asked: list[str]) -> list[str]:
        if len(asked) <= MOST_TERMS:
            return asked
        counts = Counter[str]()
        for postings in self._packed:
            counts.update(
                {term: len(postings.find(term)) for term in set(asked).intersection(postings.terms)}
            )
        counts.update({term: len(self._recent[term]) for term in asked if term in self._recent})
        return sorted(filter(counts.get, asked), key=counts.__getitem__)[:MOST_TERMS]

    def _find_documents(self, *any_of: str) -> Documents:
        packed = [postings.find(term) for postings in self._packed for term in any_of]
        recent = [self._recent[term] for term in any_of if term in self._recent]
        return np.frombuffer(b"".join([*packed, *recent]), np.intc)  # type: ignore[list-item]

    def _find_rows(self, *any_of: str) -> Rows:
        """A row is listed once for each time that it has one of these terms."""
        rows = np.frombuffer(self._row_of, np.intc).take(self._find_documents(*any_of))
        return rows[rows >= 0].astype(np.intp)

    def _occurrences(self, *any_of: str) -> tuple[Rows, Scores]:
        """The rows that have any of these terms, and how often."""
        counts = np.bincount(self._find_rows(*any_of))
        rows = (counts > 0).nonzero()[0]
        return rows, counts[rows].astype(np.float32)

    def _completions(self, word: str) -> list[str]:
        """The terms that `word` could grow into, as "hik" and "hikin" both could into "hike"."""
        if len(word) < _SHORTEST_UNFINISHED:
            return []
        return [
            term
            for term in self._find_terms(word[: min(len(word), max(3, len(word) - 4))])
            if term.startswith(word)
            or (len(term) >= max(4, len(word) - 2) and word.startswith(term.rstrip("ei")))
        ]

    def _relatives(self, term: str) -> list[str]:
        """The terms that differ by an ending which the stemmer left, as those of allergy and allergic do."""
        if len(term) < _SHORTEST_ROOT or not term.isalpha():
            return []
        root = term[: max(_SHORTEST_ROOT, len(term) - _LONGEST_ENDING)]
        return [
            other
            for other in self._find_terms(root)
            if term.startswith(other)
            or (other.startswith(term) and len(other) - len(term) <= _LONGEST_ENDING)
        ]

    def _find_terms(self, prefix: str) -> set[str]:
        packed = {term for postings in self._packed for term in postings.find_terms(prefix)}
        return packed.union([term for term in self._recent if term.startswith(prefix)])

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
