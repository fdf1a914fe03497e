"""Later memories on the subject of an earlier one. Whether they replace it is for their reader to judge."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textlib import terms
from textlib.english import CHANGE_PHRASES, STATE_CHANGES

Numbers = NDArray[np.floating[Any]]

# What shared words, and a phrase such as "no longer", add to closeness in meaning.
WORDS, SAYS_CHANGE = 0.3, 0.12
# Shared words stand in for the meaning of a memory that has no vector.
WORDS_FOR_MEANING = 0.3
COMMON_WORD = 0.3
# More memories give more chance matches, so the bar rises with each tenfold.
ENOUGH, MORE_A_TENFOLD = 0.37, 0.06
SHORTLIST = 8


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(each.strip() for each in phrases.split(','))})\b", re.IGNORECASE)


_CHANGE = _any_of(CHANGE_PHRASES)
# "The meeting was moved to ten" is nobody's change of address.
_OF_A_THING = re.compile(r"\b(?:be|been|is|was|were|got) moved\b|\bmoved to \d", re.IGNORECASE)
_STATES = [
    (set(terms.of_text(state)), terms.of_query(changes), _any_of(changes))
    for state, changes in STATE_CHANGES.items()
]


@dataclass(frozen=True)
class Update:
    row: int
    likeness: float
    says_change: bool


class Candidates:
    """The rows that may update `row`, which a query found. Read the texts of `rows`, and then `choose`.

    `having` has the rows of each of `list_terms`. `closeness` is each row's mean closeness in meaning to the
    query and to the memory, from 0 for unrelated, and NaN without a vector.
    """

    def __init__(
        self,
        query: str,
        text: str,
        row: int,
        times: Numbers,
        having: Mapping[str, NDArray[np.intp]],
        closeness: Numbers | None,
    ) -> None:
        self._times, asked = times, terms.of_query(query)
        self._words = np.maximum(
            _share(asked, having, len(times)), _share(terms.of_query(text), having, len(times))
        )
        self._enough = ENOUGH + MORE_A_TENFOLD * max(math.log10(len(times) / 50), 0)
        self._closeness = np.full(len(times), np.nan) if closeness is None else closeness
        self._changes, hoped = [], self._words.copy()
        for state, change_terms, pattern in _STATES:
            if not state.isdisjoint(asked):
                self._changes.append(pattern)
                for rows in (having[term] for term in change_terms if term in having):
                    hoped[rows] = 1
        later = times > times[row]
        later[row + 1 :] |= times[row + 1 :] == times[row]
        likeness = _blend(self._closeness, hoped) * later
        rows = np.flatnonzero(likeness >= self._enough - SAYS_CHANGE)
        self.rows: list[int] = rows[np.argsort(-likeness[rows], kind="stable")[:SHORTLIST]].tolist()

    def choose(self, texts: Mapping[int, str]) -> list[Update]:
        """The likeliest first. A row that has no text is passed over."""
        found = []
        for row in texts.keys() & self.rows:
            named = any(pattern.search(_OF_A_THING.sub("", texts[row])) for pattern in self._changes)
            says_change = named or bool(_CHANGE.search(texts[row]))
            words = np.maximum(self._words[row : row + 1], named)
            likeness = float(_blend(self._closeness[row : row + 1], words)[0]) + SAYS_CHANGE * (
                says_change + named
            )
            if likeness >= self._enough:
                found.append(Update(row, likeness, says_change))
        return sorted(found, key=lambda each: (each.likeness, self._times[each.row], each.row), reverse=True)


def list_terms(query: str, texts: Sequence[str]) -> set[str]:
    """The terms whose rows `Candidates` needs, for the memories with these texts."""
    asked = set(terms.of_query(query))
    changes = (change_terms for state, change_terms, _ in _STATES if not state.isdisjoint(asked))
    return asked.union(*changes, *map(terms.of_query, texts))


def _share(wanted: Collection[str], having: Mapping[str, NDArray[np.intp]], count: int) -> Numbers:
    """For each row, the part of `wanted` that it has, with rare terms weighing most."""
    share, total = np.zeros(count, np.float32), 1e-6
    for term in wanted:
        rows = having.get(term, np.zeros(0, np.intp))
        weight = np.log(1 + max(count, 50) / max(len(rows), 3)) * (
            COMMON_WORD if term in terms.COMMON_TERMS else 1
        )
        share[rows] += weight
        total += weight
    return share / total


def _blend(closeness: Numbers, words: Numbers) -> Numbers:
    return np.where(np.isnan(closeness), WORDS_FOR_MEANING * np.sqrt(words), closeness) + WORDS * words
