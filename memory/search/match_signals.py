"""Raw match signals between a message and each memory, for callers that must know when none is relevant."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from identity.actors import Actor
from identity.models import Soul
from inference.embeddings import embedder
from inference.embeddings.local import DEFAULT_MODEL
from memory.models import Memory
from memory.search import dates, hits, index, scoring, updates
from memory.search.context import Flags
from memory.search.keywords import IN_CONTEXT, Rows, Scores
from memory.search.scoring import Scored
from memory.search.updates import Update
from memory.search.vectors import measure_floor
from textlib import chunks

# The default model knows only English. To it, any two texts in another language are this close.
FOREIGN_FLOOR = 0.38


@dataclass(frozen=True)
class MatchSignals:
    """Each array has an entry for each memory of a soul, in the order of their ids."""

    soul: Soul
    scored: Scored
    having: dict[str, Rows]
    """The rows that have each term, in their text or their context."""
    floor: float
    """The closeness of unrelated texts in the message's language."""
    _memories: dict[int, Memory | None] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.scored.context.ids)

    def row(self, memory_id: int) -> int | None:
        return self.scored.context.row(memory_id)

    def read(self, rows: Sequence[int]) -> dict[int, Memory]:
        """Load the memories of these rows, by row. Archived and hidden memories are left out."""
        ids = dict(zip(self.scored.context.ids[list(rows)].tolist(), rows, strict=True))
        unread = ids.keys() - self._memories.keys()
        self._memories.update(dict.fromkeys(unread))
        self._memories.update(
            {each.pk: each for each in hits.read_memories(self.soul, unread) if not each.archived_at}
        )
        by_row = {row: self._memories[pk] for pk, row in ids.items()}
        return {row: memory for row, memory in by_row.items() if memory}

    def compare(self, texts: Sequence[str]) -> list[Scores | None]:
        """Return each text's closeness to every memory, or None for a text that cannot be embedded.

        Closeness is 0 for unrelated texts, 1 for the same text, and NaN for a memory without a vector.
        """
        model, comparer = embedder.get_embedder(), self.scored.comparer
        usable = [text for text in texts if text and model.understands(text)]
        found: dict[str, Scores] = {}
        if comparer and usable:
            try:
                vectors = model.embed([next(chunks.split(text), "") for text in usable])
                found = dict(zip(usable, self._rescale_cosines(comparer.cosines(vectors)), strict=True))
            except embedder.Unavailable:
                pass
        return [found.get(text) for text in texts]

    def find_dated(self) -> Scores:
        """Score 1 for a memory about the days that the message names, and less if only said on them."""
        context, timing, today = self.scored.context, self.scored.timing, self.soul.owner.today
        if timing is None:
            return np.zeros(len(self), np.float32)
        asked = dates.find_periods(self.scored.query, today, context.times)
        firsts, lasts = context.days.T
        about = ~context.passages
        for first, last in asked:
            about |= ((firsts <= last.toordinal()) & (lasts >= first.toordinal())).any(axis=0)
        # "The plumber comes tomorrow", said today, is no part of today's plans.
        is_past = all(last < today for _, last in asked)
        weights = np.where(about, 1, 0.5 * (is_past | ~context.has_days)).astype(np.float32)
        return (timing.timely == 1) * weights

    def find_best(self, scores: Scores, allowed: Flags, limit: int) -> list[tuple[Memory, float]]:
        """Rank memories as search does.

        Archived ones are left out, and successors replace superseded ones.
        """
        scored = replace(self.scored, parts={"keywords": scores}, matches=scores > 0)
        found = hits.find_best(self.soul, scored, allowed, 2 * limit, with_archived=False)
        return [(hit.memory, hit.score) for hit in found if not hit.superseded_by][:limit]

    def find_updates(
        self, memories: Sequence[Memory], allowed: Flags, admits: Callable[[Memory], bool]
    ) -> list[list[tuple[Memory, Update]]]:
        """For each memory, find the later memories on its subject, the likeliest update first."""
        scored, context = self.scored, self.scored.context
        rows = context.ids.searchsorted([memory.pk for memory in memories])
        having = _find_rows(
            self.soul, updates.list_terms(scored.query, [m.text for m in memories]), len(self)
        )
        superseded = scored.relations.successors
        found = []
        for memory, row, closeness in zip(memories, rows.tolist(), self._compare_rows(rows), strict=True):
            # Neither the assistant's words nor the rest of the same message can update a memory.
            others = allowed & ~context.assistant & (context.messages != (memory.message_id or -1))
            times = np.where(others, context.times, -np.inf)
            times[row] = context.times[row]
            candidates = updates.Candidates(scored.query, memory.text, row, times, having, closeness)
            later = {
                place: each
                for place, each in self.read(candidates.rows).items()
                if each.pk not in superseded and not _are_stored_together(memory, each) and admits(each)
            }
            chosen = candidates.choose({place: each.text for place, each in later.items()})
            found.append([(later[update.row], update) for update in chosen])
        return found

    def _compare_rows(self, rows: Rows) -> Sequence[Scores | None]:
        """For each of these rows, average every memory's closeness to the row and to the message."""
        comparer, to_message = self.scored.comparer, self.scored.closeness
        if comparer is None or to_message is None or not rows.size:
            return [None] * len(rows)
        vectors = comparer.get_vectors(rows)
        to_rows = self._rescale_cosines(comparer.cosines(vectors))
        return [
            (each + to_message) / 2 if vector.any() else to_message
            for vector, each in zip(vectors, to_rows, strict=True)
        ]

    def _rescale_cosines(self, cosines: Scores) -> Scores:
        return _rescale(_rescale(cosines, measure_floor(embedder.get_embedder())), self.floor)


def gather(
    actor: Actor, soul: Soul, message: str, terms: Collection[str], project: str, *, is_foreign: bool
) -> MatchSignals | None:
    """Score the memories for a message, and find which have each of `terms`. Return None without memories."""
    actor.require_reader(soul)
    scored = scoring.score(soul, message, project)
    if scored is None:
        return None
    floor = FOREIGN_FLOOR if is_foreign and embedder.get_embedder().name == DEFAULT_MODEL else 0
    if scored.closeness is not None:
        scored = replace(scored, closeness=_rescale(scored.closeness, floor))
    return MatchSignals(soul, scored, _find_rows(soul, terms, len(scored.context.ids)), floor)


def _rescale(closeness: Scores, floor: float) -> Scores:
    return (closeness - floor) / (1 - floor)


def _find_rows(soul: Soul, terms: Collection[str], count: int) -> dict[str, Rows]:
    """Find the rows that have each term, among the first `count` only, since the index may have grown."""
    with index.current(soul) as soul_index:
        having = soul_index.keywords.find_rows_by_term(terms, soul_index.relations.find_named(set(terms)))
        in_context = soul_index.keywords.find_rows_by_term([IN_CONTEXT + term for term in terms])
    for marked, rows in in_context.items():
        term = marked.removeprefix(IN_CONTEXT)
        having[term] = np.union1d(having.get(term, rows), rows)
    return {term: rows[rows < count] for term, rows in having.items()}


def _are_stored_together(one: Memory, other: Memory) -> bool:
    """Facts that were stored in one call have no order, unless their stated dates differ."""
    return one.version == other.version and one.occurred_at == other.occurred_at and not other.is_passage
