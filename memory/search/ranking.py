"""The one ranking, on plain arrays with an entry for each memory. `docs/search.md` explains the signals."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np

from memory.search.context import Context, Flags
from memory.search.dates import Timing
from memory.search.keywords import Match, Rows, Scores
from memory.search.vectors import Meaning

OWN = ("keywords", "entities", "context", "meaning")
"""The signals that rest on a memory's own words."""

MEANING = 1.5
# A word of the context counts for more, the less a passage says itself.
CONTEXT, CONTEXT_OF_SHORT, FEWEST_CHARS = 0.02, 0.3, 30
# Memories like the best few matches gain. Only a shortlist does, which spares a second pass over all vectors.
FEEDBACK, LEADERS, SHORTLIST, ASSISTANT = 0.4, 3, 300, 0.7
FROM_QUESTION, FROM_NEXT, FROM_EARLIER = 0.25, 0.25, 0.2
# The part of its own score that a memory is taken to find in a neighbour that it lacks.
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


def signals(context: Context, query: Query) -> tuple[dict[str, Scores], Flags]:
    """What each signal adds to each memory's score, and which memories match at all."""
    parts = _match(context, query)
    own: Scores = sum(parts.values())  # type: ignore[assignment]
    best = np.float32(max(float(own.max()), 0.1))
    addressed = bool(_ADDRESSES_ASSISTANT.search(query.text))
    # Only the user's words gain from their surroundings, and so they rank above the assistant's.
    favoured = context.visible if addressed else ~context.assistant

    of_turn = best_of_each(context.turns, own)
    lacking = NO_NEIGHBOUR * own
    from_question = np.maximum(of_turn[context.previous] - own, 0) * context.answers
    from_next = np.where(context.following < 0, lacking, of_turn[context.following])
    from_earlier = np.where(context.earlier < 0, lacking, of_turn[context.earlier])
    shortness = SHORT_CHARS / np.maximum(context.turn_chars, SHORT_CHARS)
    lent = (FROM_QUESTION * from_question + FROM_NEXT * from_next) * favoured
    parts["neighbours"] = (lent + FROM_EARLIER * from_earlier * shortness).astype(np.float32, copy=False)
    parts["source"] = SOURCE * best_of_each(context.threads, own)[context.threads] * favoured
    wording = RECOUNTS * best * context.recounts + ASKS * np.minimum(best, 5 * own) * context.asks
    parts["wording"] = wording.astype(np.float32, copy=False)
    if addressed:
        parts["speaker"] = ADDRESSED * best * context.assistant
    if query.subjects:
        parts["subject"] = SUBJECT * sum(parts.values()) * np.isin(context.subjects, query.subjects)
    matches = own > 0
    if timing := query.timing:
        parts["date"] = (DATE_ALONE if timing.is_all_asked else DATE) * best * timing.timely
        matches = (matches | (timing.timely > 0)) & ~timing.misdated
    if query.project:
        gains = np.where(context.projects == query.project, THIS_PROJECT, OTHER_PROJECT).astype(np.float32)
        parts["project"] = sum(parts.values()) * gains * (context.projects != 0)
    return parts, matches & context.visible


def _match(context: Context, query: Query) -> dict[str, Scores]:
    match = query.match
    # Halfway to scaling the best match to 1: a wordy question still counts, and one stray word counts less.
    scale = 1 / np.sqrt(max((match.direct + match.by_alias).max(), np.float32(1e-6)))
    shortness = FEWEST_CHARS / np.maximum(context.turn_chars, FEWEST_CHARS)
    parts = {
        "keywords": match.direct * scale,
        "entities": match.by_alias * scale,
        "context": match.by_context * scale * (CONTEXT + CONTEXT_OF_SHORT * shortness),
    }
    if query.meaning and query.compare_with_first:
        missing = np.isnan(query.meaning.cosines)
        # The last term keeps those at the centre or behind it in order.
        meaning = MEANING * np.fmax(query.meaning.centred + (1 + query.meaning.cosines) / 1000, 0)
        standing = (sum(parts.values()) + meaning) * (1 - np.float32(1 - ASSISTANT) * context.assistant)
        shortlist = find_best((standing * ~missing).astype(np.float32, copy=False), SHORTLIST)
        meaning[shortlist] += FEEDBACK * query.compare_with_first(shortlist, LEADERS)
        waiting = missing & context.must_have_vector
        if waiting.any():
            meaning[waiting] = np.sqrt(match.share[waiting]) * max(meaning.max(), MEANING / 2)
        parts["meaning"] = meaning
    return parts


def find_best(scores: Scores, count: int) -> Rows:
    """The rows with the highest scores above 0, best and then newest first."""
    floor = np.partition(scores, -count)[-count] if count < len(scores) else 0
    rows = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)[::-1]
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]


def best_of_each(groups: Rows, own: Scores, count: int = 0) -> Scores:
    """By the group's number, which is below `count` or the number of rows. That of -1 is 0."""
    best = np.zeros((count or len(own)) + 1, np.float32)
    np.maximum.at(best, groups, own)
    return best


def standing(score: float, importance: float, *, archived: bool) -> dict[str, float]:
    """What a memory's state adds. Importance only breaks near ties."""
    if archived:
        return {"archived": score * (ARCHIVED - 1)}
    return {"importance": score * IMPORTANCE * (importance - 0.5)}


def succession(scores: Mapping[int, float], successors: Mapping[int, Sequence[int]]) -> dict[int, float]:
    """New scores, by which each successor takes at least its predecessor's place and that one falls below.

    A successor without a score passes its predecessor's on to its own successors.
    """
    order = _oldest_first(successors)
    settled = dict(scores)
    for old in order:
        for new in successors.get(old, ()):
            settled[new] = max(settled.get(new, 0.0), settled.get(old, 0.0))
    for old in reversed(order):
        if newer := successors.get(old):
            settled[old] = SUPERSEDED * min(settled.get(each, 0.0) for each in (old, *newer))
    return {memory: settled[memory] for memory in scores}


def _oldest_first(successors: Mapping[int, Sequence[int]]) -> list[int]:
    sorter = TopologicalSorter(successors)
    try:
        return list(sorter.static_order())[::-1]
    except CycleError:
        return sorted(successors)
