"""From scores to hits. Archiving and importance change often, and are read afresh for the best only."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from identity.models import Soul
from memory.models import Memory
from memory.search import ranking
from memory.search.keywords import Rows, Scores
from memory.search.relations import Relations
from memory.search.results import Filters, Hit

SPARE = 3
_LARGEST_PAGE = 2000


@dataclass(frozen=True)
class Scored:
    """An entry for each memory of a soul, in the order of their ids."""

    ids: NDArray[np.int64]
    parts: dict[str, Scores]
    allowed: NDArray[np.bool_]
    relations: Relations

    def row(self, memory_id: int) -> int | None:
        row = int(self.ids.searchsorted(memory_id))
        return row if row < len(self.ids) and self.ids[row] == memory_id and self.allowed[row] else None


def best(soul: Soul, scored: Scored, limit: int, filters: Filters, explain: bool) -> list[Hit]:
    totals = np.where(scored.allowed, sum(scored.parts.values()), 0)
    memories: dict[int, Memory] = {}
    rows: dict[int, int] = {}
    standing: dict[int, dict[str, float]] = {}
    scores: dict[int, float] = {}
    successors: dict[int, list[int]] = {}
    top: list[tuple[float, int]] = []

    for page in pages(totals, limit + SPARE):
        ids = set(scored.ids[page].tolist())
        chains = scored.relations.chains(ids)
        ids.update(*chains.values())
        successors |= chains
        rows |= {pk: row for pk in ids if (row := scored.row(pk)) is not None}
        for memory in read(soul, ids & rows.keys()):
            if memory.archived_at and filters.archived is False:
                continue
            memory.soul, score = soul, float(totals[rows[memory.pk]])
            weight = 1.0 if memory.pinned else memory.importance
            standing[memory.pk] = ranking.standing(score, weight, archived=memory.archived_at is not None)
            memories[memory.pk], scores[memory.pk] = memory, score + sum(standing[memory.pk].values())
        settled = ranking.succession(scores, successors)
        top = sorted(((score, pk) for pk, score in settled.items()), reverse=True)[:limit]
        # Only a memory that was pushed down can be overtaken by one that has not been read.
        if len(top) == limit and top[-1][0] >= totals[page[-1]] * (1 - ranking.IMPORTANCE):
            break

    def hit(score: float, pk: int) -> Hit:
        row, newer = rows[pk], successors.get(pk)
        why = {name: float(part[row]) for name, part in scored.parts.items()} | standing[pk]
        why["superseded" if score < scores[pk] else "supersedes"] = score - scores[pk]
        return Hit(
            memories[pk],
            score,
            superseded_by=max(newer) if newer else None,
            why={name: value for name, value in why.items() if value} if explain else {},
        )

    return [hit(score, pk) for score, pk in top]


def read(soul: Soul, ids: Collection[int]) -> Iterable[Memory]:
    """In SQL, since building this query would take longer than running it."""
    marks = ", ".join(["%s"] * len(ids))
    sql = f"SELECT * FROM memory_memory WHERE owner_id = %s AND NOT hidden AND id IN ({marks})"
    return Memory.objects.raw(sql, [soul.owner_id, *ids]) if ids else []


def pages(scores: Scores, size: int) -> Iterator[Rows]:
    """The rows with a score, best and then newest first, in ever larger pages. Most callers need only one."""
    left = scores.copy()
    while True:
        floor = np.partition(left, -size)[-size] if size < len(left) else 0
        rows = np.flatnonzero(left >= floor if floor > 0 else left > 0)[::-1]
        if not rows.size:
            return
        page = rows[np.argsort(-left[rows], kind="stable")[:size]]
        yield page
        left[page], size = 0, min(size * 4, _LARGEST_PAGE)
