"""Find later memories on the subject of an earlier one. The agent judges whether they replace it."""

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

# Added to the embedding similarity, for shared words and for a phrase such as "no longer".
WORDS_WEIGHT = 0.3
CHANGE_BONUS = 0.12
# For a memory that has no vector, shared words replace the embedding similarity.
NO_VECTOR_WEIGHT = 0.3
COMMON_WORD_WEIGHT = 0.3
# More memories give more chance matches, so the threshold rises with each tenfold increase.
MIN_SCORE = 0.37
MIN_SCORE_STEP = 0.06
MAX_CANDIDATES = 8


def _compile_phrases(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(each.strip() for each in phrases.split(','))})\b", re.IGNORECASE)


_CHANGE = _compile_phrases(CHANGE_PHRASES)
# "The meeting was moved to ten" is not a change of address.
_THING_MOVED = re.compile(r"\b(?:be|been|is|was|were|got) moved\b|\bmoved to \d", re.IGNORECASE)
_STATES = [
    (set(terms.analyze_text(state)), terms.analyze_query(changes), _compile_phrases(changes))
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
        self._times = times
        asked = terms.analyze_query(query)
        self._words = np.maximum(
            _score_shared_terms(asked, having, len(times)),
            _score_shared_terms(terms.analyze_query(text), having, len(times)),
        )
        self._min_score = MIN_SCORE + MIN_SCORE_STEP * max(math.log10(len(times) / 50), 0)
        self._closeness = np.full(len(times), np.nan) if closeness is None else closeness
        self._changes = []
        # The highest word score that each row could get once its text is read.
        best_case = self._words.copy()
        for state, change_terms, pattern in _STATES:
            if not state.isdisjoint(asked):
                self._changes.append(pattern)
                for rows in (having[term] for term in change_terms if term in having):
                    best_case[rows] = 1
        later = times > times[row]
        later[row + 1 :] |= times[row + 1 :] == times[row]
        likeness = _blend(self._closeness, best_case) * later
        rows = np.flatnonzero(likeness >= self._min_score - CHANGE_BONUS)
        self.rows: list[int] = rows[np.argsort(-likeness[rows], kind="stable")[:MAX_CANDIDATES]].tolist()

    def choose(self, texts: Mapping[int, str]) -> list[Update]:
        """Return the updates among `texts`, likeliest first. Rows without a text are skipped."""
        found = []
        for row in texts.keys() & self.rows:
            named = any(pattern.search(_THING_MOVED.sub("", texts[row])) for pattern in self._changes)
            says_change = named or bool(_CHANGE.search(texts[row]))
            words = np.maximum(self._words[row : row + 1], named)
            likeness = float(_blend(self._closeness[row : row + 1], words)[0])
            likeness += CHANGE_BONUS * (says_change + named)
            if likeness >= self._min_score:
                found.append(Update(row, likeness, says_change))
        return sorted(found, key=lambda each: (each.likeness, self._times[each.row], each.row), reverse=True)


def list_terms(query: str, texts: Sequence[str]) -> set[str]:
    """List the terms whose rows `Candidates` needs, for the memories with these texts."""
    asked = set(terms.analyze_query(query))
    changes = (change_terms for state, change_terms, _ in _STATES if not state.isdisjoint(asked))
    return asked.union(*changes, *map(terms.analyze_query, texts))


def _score_shared_terms(
    wanted: Collection[str], having: Mapping[str, NDArray[np.intp]], count: int
) -> Numbers:
    """Return the share of `wanted` that each row has, with rare terms weighing most."""
    share, total = np.zeros(count, np.float32), 1e-6
    for term in wanted:
        rows = having.get(term, np.zeros(0, np.intp))
        weight = np.log(1 + max(count, 50) / max(len(rows), 3)) * (
            COMMON_WORD_WEIGHT if term in terms.COMMON_TERMS else 1
        )
        share[rows] += weight
        total += weight
    return share / total


def _blend(closeness: Numbers, words: Numbers) -> Numbers:
    return np.where(np.isnan(closeness), NO_VECTOR_WEIGHT * np.sqrt(words), closeness) + WORDS_WEIGHT * words
