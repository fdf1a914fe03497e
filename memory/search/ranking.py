"""The ranking formula, on plain arrays with an entry for each memory.

See `docs/internals/memory.md` for the signals.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from memory.search.context import Context, Flags
from memory.search.dates import Timing
from memory.search.keywords import Match, Rows, Scores
from memory.search.vectors import Meaning

OWN_TEXT_SIGNALS = ("keywords", "entities", "context", "meaning")
"""The signals that come from a memory's own text."""

# The weights and thresholds of the signals.
MEANING = 1.5
# The shorter a passage is, the more a word of its context counts.
CONTEXT, CONTEXT_OF_SHORT, MIN_CHARS = 0.02, 0.3, 30
# Memories similar to the top few matches gain. Only a shortlist is compared, to spare a second pass over all
# vectors.
FEEDBACK, LEADERS, SHORTLIST, ASSISTANT = 0.4, 3, 300, 0.7
FROM_QUESTION, FROM_NEXT, FROM_EARLIER = 0.25, 0.25, 0.2
# A missing neighbour counts as having this fraction of the memory's own score.
NO_NEIGHBOUR = 0.6
SHORT_CHARS = 150
SOURCE = 0.5
SUBJECT = 0.3
RECOUNTS, ASKS = 0.17, -0.1
DATE, DATE_ALONE = 0.8, 3.0
ADDRESSED = 0.25
THIS_PROJECT, OTHER_PROJECT = 0.75, -0.5
IMPORTANCE = 0.02
ARCHIVED = 0.6
SUPERSEDED = 0.8

_ADDRESSES_ASSISTANT = re.compile(
    r"\b(?:did|have|had) you\b|\byou (?:\w+[^e\W]ed|said|told|gave|wrote)\b"
    r"|\byour (?:advice|answer|recommendation|suggestion)s?\b|\bthe assistant\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    """What is known of a query, and of how each memory matches it."""

    text: str
    match: Match
    meaning: Meaning | None = None
    compare_with_first: Callable[[Rows, int], Scores] | None = None
    timing: Timing | None = None
    subjects: Sequence[int] = ()
    project: int = 0


def compute_signals(context: Context, query: Query) -> tuple[dict[str, Scores], Flags]:
    """Return what each signal adds to each memory's score, and which memories match at all."""
    parts = _score_own_text(context, query)
    own: Scores = sum(parts.values())  # type: ignore[assignment]
    best = np.float32(max(float(own.max()), 0.1))
    addressed = bool(_ADDRESSES_ASSISTANT.search(query.text))
    # Unless the query asks what the assistant said, only the user's words gain from their neighbours, and so
    # they rank above the assistant's.
    favoured = context.visible if addressed else ~context.assistant

    turn_best = max_by_group(context.turns, own)
    without_neighbour = NO_NEIGHBOUR * own
    from_question = np.maximum(turn_best[context.previous] - own, 0) * context.follows_question
    from_next = np.where(context.following < 0, without_neighbour, turn_best[context.following])
    from_earlier = np.where(context.earlier < 0, without_neighbour, turn_best[context.earlier])
    shortness = SHORT_CHARS / np.maximum(context.turn_chars, SHORT_CHARS)
    from_adjacent = (FROM_QUESTION * from_question + FROM_NEXT * from_next) * favoured
    from_neighbours = from_adjacent + FROM_EARLIER * from_earlier * shortness
    parts["neighbours"] = from_neighbours.astype(np.float32, copy=False)
    parts["source"] = SOURCE * max_by_group(context.threads, own)[context.threads] * favoured
    wording = RECOUNTS * best * context.recounts + ASKS * np.minimum(best, 5 * own) * context.asks
    parts["wording"] = wording.astype(np.float32, copy=False)
    if addressed:
        parts["speaker"] = ADDRESSED * best * context.assistant
    if query.subjects:
        parts["subject"] = SUBJECT * sum(parts.values()) * np.isin(context.subjects, query.subjects)
    matches = own > 0
    if timing := query.timing:
        parts["date"] = (DATE_ALONE if timing.is_date_only else DATE) * best * timing.timely
        matches = (matches | (timing.timely > 0)) & ~timing.misdated
    if query.project:
        gains = np.where(context.projects == query.project, THIS_PROJECT, OTHER_PROJECT).astype(np.float32)
        parts["project"] = sum(parts.values()) * gains * (context.projects != 0)
    return parts, matches & context.visible


def _score_own_text(context: Context, query: Query) -> dict[str, Scores]:
    match = query.match
    # Halfway to scaling the best match to 1: a wordy question still counts, and one stray word counts less.
    scale = 1 / np.sqrt(max((match.direct + match.by_alias).max(), np.float32(1e-6)))
    shortness = MIN_CHARS / np.maximum(context.turn_chars, MIN_CHARS)
    parts = {
        "keywords": match.direct * scale,
        "entities": match.by_alias * scale,
        "context": match.by_context * scale * (CONTEXT + CONTEXT_OF_SHORT * shortness),
    }
    if query.meaning and query.compare_with_first:
        missing = np.isnan(query.meaning.cosines)
        # The small last term orders the memories whose centred cosine is 0.
        meaning = MEANING * np.fmax(query.meaning.centred + (1 + query.meaning.cosines) / 1000, 0)
        preliminary = (sum(parts.values()) + meaning) * (1 - np.float32(1 - ASSISTANT) * context.assistant)
        shortlist = find_best((preliminary * ~missing).astype(np.float32, copy=False), SHORTLIST)
        meaning[shortlist] += FEEDBACK * query.compare_with_first(shortlist, LEADERS)
        waiting = missing & context.must_have_vector
        if waiting.any():
            meaning[waiting] = np.sqrt(match.share[waiting]) * max(meaning.max(), MEANING / 2)
        parts["meaning"] = meaning
    return parts


def find_best(scores: Scores, count: int) -> Rows:
    """Return the rows with the highest scores above 0, best and then newest first."""
    floor = np.partition(scores, -count)[-count] if count < len(scores) else 0
    rows = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)[::-1]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def max_by_group(groups: Rows, own: Scores, count: int = 0) -> Scores:
    """Return each group's highest score, indexed by group number. Index -1 gives 0.

    Group numbers are below `count`, which defaults to the number of rows.
    """
    best = np.zeros((count or len(own)) + 1, np.float32)
    np.maximum.at(best, groups, own)
    return best


def compute_state_signals(score: float, importance: float, *, archived: bool) -> dict[str, float]:
    """Return what archiving or importance adds to a score. Importance only breaks near ties."""
    if archived:
        return {"archived": score * (ARCHIVED - 1)}
    return {"importance": score * IMPORTANCE * (importance - 0.5)}


def apply_supersessions(
    scores: Mapping[int, float], successors: Mapping[int, Sequence[int]]
) -> dict[int, float]:
    """Raise each successor to at least its predecessor's score, and lower the predecessor below it.

    A successor without a score passes its predecessor's score on to its own successors.
    """
    order = _sort_oldest_first(successors)
    adjusted = dict(scores)
    for old in order:
        for new in successors.get(old, ()):
            adjusted[new] = max(adjusted.get(new, 0.0), adjusted.get(old, 0.0))
    for old in reversed(order):
        if newer := successors.get(old):
            adjusted[old] = SUPERSEDED * min(adjusted.get(each, 0.0) for each in (old, *newer))
    return {memory: adjusted[memory] for memory in scores}


def _sort_oldest_first(successors: Mapping[int, Sequence[int]]) -> list[int]:
    sorter = TopologicalSorter(successors)
    try:
        return list(sorter.static_order())[::-1]
    except CycleError:
        return sorted(successors)
