"""What each memory has in common with a message, for a caller that must also know when none is relevant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from identity.actors import Actor
from identity.models import Soul
from inference import embedder
from memory.models import Memory
from memory.search import hits, index, passages, ranking
from memory.search.keywords import Rows, Scores
from memory.search.memories import periods_in
from memory.search.relations import Relations
from memory.search.vectors import Comparer

_UNRELATED = (
    *("The invoice is due at the end of the quarter.", "How do bees find their way home?"),
    *("She repainted the hallway green.", "Which port does the proxy listen on?"),
)


@dataclass(frozen=True)
class Evidence:
    """Each array has an entry for each memory of a soul, in the order of their ids."""

    ids: NDArray[np.int64]
    having: dict[str, Rows]
    closeness: Sequence[Scores]
    """For each text, if it could be embedded: 0 for unrelated, 1 for the same, NaN while a memory waits."""
    timely: Scores | None
    """1 in a period that the message names, if it names one."""
    relations: Relations

    def row(self, memory_id: int) -> int | None:
        row = int(self.ids.searchsorted(memory_id))
        return row if row < len(self.ids) and self.ids[row] == memory_id else None


def gather(actor: Actor, soul: Soul, message: str, terms: Collection[str], texts: Sequence[str]) -> Evidence:
    """Which memories have each of `terms`, and how close they are to each of `texts`, in one embedding."""
    actor.require_reader(soul)
    model = embedder.current()
    with index.current(soul) as held:
        ids, relations = np.array(held.ids, np.int64), held.relations
        if not held.ids:
            return Evidence(ids, {}, (), None, relations)
        having, times = held.keywords.having(terms, relations.named_by(set(terms))), held.times()
        usable = texts and model.ready() and all(map(model.understands, texts))
        comparer = held.vectors(model) if usable else None
    periods = periods_in(message, soul.owner, times)
    timely = ranking.nearness(times, periods) if periods else None
    return Evidence(ids, having, _closeness(model, comparer, texts) if comparer else (), timely, relations)


def _closeness(model: embedder.Embedder, comparer: Comparer, texts: Sequence[str]) -> list[Scores]:
    try:
        floor, vectors = _floor(model), model.embed([next(passages.split(text), "") for text in texts])
    except embedder.Unavailable:
        return []
    return list((comparer.cosines(vectors) - floor) / (1 - floor))


@lru_cache(maxsize=4)
def _floor(model: embedder.Embedder) -> float:
    """The cosine of unrelated texts, which is near 0 for one model and 0.7 for another."""
    vectors = model.embed(_UNRELATED)
    return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean().clip(0, 0.9))


def in_use(soul: Soul, evidence: Evidence, scores: Scores, limit: int) -> list[tuple[Memory, float]]:
    """The best that have a score. None is archived, and a superseded one gives way to its successor."""
    found: dict[int, tuple[Memory, float]] = {}
    for page in hits.pages(scores, limit + hits.SPARE):
        wanted: dict[int, float] = {}
        for pk, score in zip(evidence.ids[page].tolist(), scores[page].tolist(), strict=True):
            chain = evidence.relations.chains([pk])
            for newest in {pk}.union(*chain.values()) - chain.keys():
                wanted.setdefault(newest, score)
        for memory in hits.read(soul, wanted.keys() - found.keys()):
            if memory.soul_id == soul.pk and not memory.archived_at:
                memory.soul, found[memory.pk] = soul, (memory, wanted[memory.pk])
        if len(found) >= limit:
            break
    return sorted(found.values(), key=lambda each: (each[1], each[0].pk), reverse=True)[:limit]
