"""A BM25 keyword index over rows of text. A row can be added or replaced without a rebuild."""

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
# Below 1, since the rarest word of a question often belongs to its phrasing and not to its subject.
IDF_POWER = 0.85
# In multiples of the average length. Without a limit, no word could find a long memory among short ones.
MAX_RELATIVE_LENGTH = 4
# The weight of a completion or variant that is matched in place of a term that no row has.
GUESS_WEIGHT = 0.5
MAX_TERMS = 100
_MIN_UNFINISHED_CHARS, _MIN_ROOT_CHARS, _MAX_ENDING_CHARS = 2, 6, 3
# The prefix of a term from a row's context. No term has this character.
IN_CONTEXT = "^"
_BYTES_PER_TERM = 200


@dataclass(frozen=True)
class Match:
    """Each row's keyword scores. A score is near 1 when the row has each of the query's terms once.

    `share` is the fraction of the query's weight (IDF) that a row has, in its text or in its context.
    """

    direct: Scores
    by_alias: Scores
    by_context: Scores
    share: Scores


class Keywords:
    """An inverted index. Each text that a row has had is a document, and a replaced document has no row.

    Postings only grow, until `drop_replaced`.
    """

    def __init__(self) -> None:
        self._packed: list[Postings] = []
        self._recent: dict[str, array[int]] = {}
        self._row_of = array("i")
        self._document_of = array("i")
        self._lengths = array("f")
        self._damping: Scores | None = None
        self.nbytes = 0

    def put(self, row: int, text: str, context: str = "") -> None:
        """Replace a row, or append the next row."""
        document, found = len(self._row_of), terms.analyze_text(text)
        self._row_of.append(row)
        if row == len(self._lengths):
            self._document_of.append(document)
            self._lengths.append(len(found))
        else:
            self._row_of[self._document_of[row]] = -1
            self._document_of[row], self._lengths[row] = document, len(found)
        if context:
            found = found + [IN_CONTEXT + term for term in set(terms.analyze_text(context)).difference(found)]
        for term in found:
            if (postings := self._recent.get(term)) is None:
                postings = self._recent[term] = array("i")
                self.nbytes += _BYTES_PER_TERM
            postings.append(document)
        self.nbytes += 4 * len(found) + 12
        self._damping = None

    def pack(self) -> tuple[Postings, Scores]:
        """Return the postings and lengths for `extend`. No row may have been replaced."""
        return Postings.pack(self._recent), np.array(self._lengths)

    def extend(self, postings: Postings, lengths: Scores) -> None:
        """Append rows from `pack`."""
        document, row = len(self._row_of), len(self._lengths)
        numbers = np.arange(len(lengths), dtype=np.intc)
        self._packed.append(replace(postings, documents=postings.documents + document))
        self._row_of.frombytes((numbers + row).tobytes())
        self._document_of.frombytes((numbers + document).tobytes())
        self._lengths.frombytes(lengths.tobytes())
        self.nbytes += postings.nbytes + 12 * len(lengths)
        self._damping = None

    def drop_replaced(self) -> None:
        """Remove the terms of every text that has been replaced."""
        current = np.array(self._row_of) >= 0
        every = [*self._packed, Postings.pack(self._recent)]
        kept = (each.keep(current) for each in every)
        self._packed = [each for each in kept if each.terms]
        self._recent = {}
        self.nbytes = sum(each.nbytes for each in self._packed) + 12 * len(current)

    def match(self, query: str, entities: Sequence[Names] = ()) -> Match:
        """Score every row. A row with any name of an entity matches the name that the query uses."""
        asked, damping = self._keep_rarest(terms.analyze_query(query)), self._get_damping()
        direct, by_alias, by_context, share = scores = np.zeros((4, len(damping)), np.float32)
        alias_rows = self._find_alias_rows(entities, asked)
        unfinished = terms.find_unfinished_word(query)
        total = total_idf = 0.0
        for term in asked:
            forms, certainty = [term], 1.0
            rows, counts = self._count_occurrences(term)
            if not rows.size:
                is_unfinished = bool(unfinished) and term in terms.analyze_word(unfinished)
                completions = self._find_completions(unfinished) if is_unfinished else []
                guesses = [*completions, *self._find_variants(term)]
                forms, certainty = list({term, *guesses}), GUESS_WEIGHT
                rows, counts = self._count_occurrences(*forms)
            in_context = self._find_rows(*(IN_CONTEXT + form for form in forms))
            others = (
                np.setdiff1d(alias_rows[term], rows, assume_unique=True) if term in alias_rows else rows[:0]
            )
            document_frequency = max(rows.size + others.size, 1)
            idf = math.log(1 + (len(damping) - document_frequency + 0.5) / (document_frequency + 0.5))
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

    def find_rows_by_term(self, asked: Collection[str], entities: Sequence[Names] = ()) -> dict[str, Rows]:
        """Find the rows that have each term, or another name of the same entity.

        Unmatched terms are left out.
        """
        by_term = {term: self._count_occurrences(term)[0] for term in asked}
        found = {term: rows for term, rows in by_term.items() if rows.size}
        for term, rows in self._find_alias_rows(entities, asked).items():
            found[term] = np.union1d(found.get(term, rows), rows)
        return found

    def measure_overlap(self, text: str) -> Scores:
        """Return each row's Jaccard similarity with `text`, by their terms."""
        own, lengths = Counter(terms.analyze_text(text)), np.array(self._lengths)
        shared = np.zeros_like(lengths)
        for term, count in own.items():
            rows, counts = self._count_occurrences(term)
            shared[rows] += np.minimum(counts, count)
        return shared / np.maximum(lengths + own.total() - shared, 1)

    def _get_damping(self) -> Scores:
        if self._damping is None:
            lengths = np.array(self._lengths)
            relative = np.minimum(lengths / max(lengths.mean(), 1), MAX_RELATIVE_LENGTH)
            self._damping = K1 * (1 - B + B * relative)
        return self._damping

    def _keep_rarest(self, asked: list[str]) -> list[str]:
        if len(asked) <= MAX_TERMS:
            return asked
        counts = Counter[str]()
        for postings in self._packed:
            counts.update(
                {term: len(postings.find(term)) for term in set(asked).intersection(postings.terms)}
            )
        counts.update({term: len(self._recent[term]) for term in asked if term in self._recent})
        return sorted(filter(counts.get, asked), key=counts.__getitem__)[:MAX_TERMS]

    def _find_documents(self, *any_of: str) -> Documents:
        packed = [postings.find(term) for postings in self._packed for term in any_of]
        recent = [self._recent[term] for term in any_of if term in self._recent]
        return np.frombuffer(b"".join([*packed, *recent]), np.intc)  # type: ignore[list-item]

    def _find_rows(self, *any_of: str) -> Rows:
        """List a row once for each occurrence of any of these terms."""
        rows = np.frombuffer(self._row_of, np.intc).take(self._find_documents(*any_of))
        return rows[rows >= 0].astype(np.intp)

    def _count_occurrences(self, *any_of: str) -> tuple[Rows, Scores]:
        """Return the rows that have any of these terms, and how often each has them."""
        counts = np.bincount(self._find_rows(*any_of))
        rows = (counts > 0).nonzero()[0]
        return rows, counts[rows].astype(np.float32)

    def _find_completions(self, word: str) -> list[str]:
        """Find the terms that `word` could be the start of: "hik" and "hikin" both give "hike"."""
        if len(word) < _MIN_UNFINISHED_CHARS:
            return []
        return [
            term
            for term in self._find_terms(word[: min(len(word), max(3, len(word) - 4))])
            if term.startswith(word)
            or (len(term) >= max(4, len(word) - 2) and word.startswith(term.rstrip("ei")))
        ]

    def _find_variants(self, term: str) -> list[str]:
        """Find the terms that differ by an ending which the stemmer left, as for allergy and allergic."""
        if len(term) < _MIN_ROOT_CHARS or not term.isalpha():
            return []
        root = term[: max(_MIN_ROOT_CHARS, len(term) - _MAX_ENDING_CHARS)]
        return [
            other
            for other in self._find_terms(root)
            if term.startswith(other)
            or (other.startswith(term) and len(other) - len(term) <= _MAX_ENDING_CHARS)
        ]

    def _find_terms(self, prefix: str) -> set[str]:
        packed = {term for postings in self._packed for term in postings.find_terms(prefix)}
        return packed.union([term for term in self._recent if term.startswith(prefix)])

    def _find_alias_rows(self, entities: Sequence[Names], asked: Collection[str]) -> dict[str, Rows]:
        """Map each asked term that is part of a name to the rows with any whole name of that entity."""
        alias_rows: dict[str, Rows] = {}
        for names in entities:
            rows = np.unique(np.concatenate([self._find_rows_with_all(name) for name in names]))
            alias_rows |= {term: rows for name in names for term in name if term in asked}
        return alias_rows

    def _find_rows_with_all(self, name: Sequence[str]) -> Rows:
        rows, counts = np.unique(
            np.concatenate([self._count_occurrences(term)[0] for term in name]), return_counts=True
        )
        return rows[counts == len(name)]
