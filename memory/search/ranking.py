"""The one ranking, on plain arrays with an entry for each memory. `docs/search.md` explains the signals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from memory.search.keywords import Match, Scores

MEANING = 1.25
FROM_PREVIOUS, FROM_QUESTION, FROM_NEXT = 0.4, 0.7, 0.4
SOURCE = 0.5
SUBJECT = 0.3
DATE, DATE_ALONE = 0.5, 0.3
# People tell of a thing in the days after it, and seldom before.
DAYS_BEFORE, DAYS_AFTER = 2, 7
IMPORTANCE = 0.02
ARCHIVED = 0.6
SUPERSEDED = 0.8

_DAY = 86_400


@dataclass(frozen=True)
class Context:
    """Where each memory stands. A row of -1 is none, and so is source 0."""

    times: NDArray[np.float64]
    sources: NDArray[np.intc]
    previous: NDArray[np.intc]
    following: NDArray[np.intc]
    asks: NDArray[np.bool_]
    subjects: NDArray[np.intc]


def signals(
    context: Context,
    match: Match,
    cosines: Scores | None,
    subjects: Sequence[int] = (),
    periods: Sequence[tuple[float, float]] = (),
) -> dict[str, Scores]:
    """What each signal adds to each memory's score. `cosines` is NaN for a memory that has no vector yet."""
    # Halfway to scaling the best match to 1: a wordy question still counts, and one stray word counts less.
    scale = 1 / np.sqrt(max((match.direct + match.by_alias).max(), 1e-6))
    parts = {"keywords": match.direct * scale, "entities": match.by_alias * scale}
    own = parts["keywords"] + parts["entities"]
    if cosines is not None:
        parts["meaning"] = MEANING * _meaning(cosines, match.share)
        own += parts["meaning"]
    best = max(float(own.max()), 0.1)

    # Context closes a part of the gap to the best match, so it never carries a memory past it.
    parts["neighbours"] = _lent(context, own) * (1 - own / best) * (own > 0)
    score = own + parts["neighbours"]
    parts["source"] = score * (SOURCE / best) * _best_of_source(context.sources, own)
    score += parts["source"]
    if subjects:
        parts["subject"] = score * SUBJECT * np.isin(context.subjects, subjects)
        score += parts["subject"]
    if periods:
        parts["date"] = nearness(context.times, periods) * (DATE * score + DATE_ALONE * (1 + DATE) * best)
    return parts


def _meaning(cosines: Scores, share: Scores) -> Scores:
    """From 0 at the soul's average cosine, which differs by model, to 1."""
    waiting = np.isnan(cosines)
    average = cosines[~waiting].mean()
    # The last term keeps those below the average in order.
    meaning = np.maximum(cosines - average, 0) / max(1 - average, 0.05) + (1 + cosines) / 100
    if waiting.any():
        meaning[waiting] = np.sqrt(share[waiting]) * max(np.nanmax(meaning), 0.5)
    return meaning


def _lent(context: Context, own: Scores) -> Scores:
    """An answer often has none of the words of its question."""
    forward = own * np.where(context.asks, np.float32(FROM_QUESTION), np.float32(FROM_PREVIOUS))
    none = np.float32(0)
    return np.maximum(
        np.append(forward, none).take(context.previous),
        FROM_NEXT * np.append(own, none).take(context.following),
    )


def _best_of_source(sources: NDArray[np.intc], own: Scores) -> Scores:
    best = np.zeros(sources.max() + 1, np.float32)
    np.maximum.at(best, sources, own)
    best[0] = 0
    return np.maximum(best.take(sources), own)


def nearness(times: NDArray[np.float64], periods: Sequence[tuple[float, float]]) -> Scores:
    distance = np.full(len(times), np.inf)
    for start, end in periods:
        np.minimum(
            distance, np.maximum((start - times) / DAYS_BEFORE, (times - end) / DAYS_AFTER), out=distance
        )
    distance = (distance / _DAY).astype(np.float32)
    return np.exp(-distance.clip(0, 3)) * (distance < 3)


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
