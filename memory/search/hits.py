"""Turn scores into hits.

Archiving and importance change often, so they are not indexed, and are read for the best-scoring rows only.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from django.db import DEFAULT_DB_ALIAS, connection

from identity.models import Soul
from memory.models import Memory
from memory.search import ranking
from memory.search.context import Flags
from memory.search.keywords import Rows, Scores
from memory.search.results import Hit
from memory.search.scoring import Scored

EXTRA_ROWS = 3
# A fact replaces the passage that it came from if it has at least this fraction of the passage's keyword and
# meaning score. With less, the query is about something else in the passage.
REPLACES_PASSAGE = 0.6
_MAX_PAGE_SIZE = 2000


def find_best(
    soul: Soul,
    scored: Scored,
    allowed: Flags,
    limit: int,
    *,
    with_archived: bool = True,
    explain: bool = False,
) -> list[Hit]:
    """Return the best hits. A message appears once, as its best passage, or else as its facts."""
    context = scored.context
    totals, left = _merge_messages(scored, scored.totals * allowed)
    memories: dict[int, Memory] = {}
    rows: dict[int, int] = {}
    state_signals: dict[int, dict[str, float]] = {}
    scores: dict[int, float] = {}
    successors: dict[int, list[int]] = {}
    top: list[tuple[float, int]] = []

    for page in iter_pages(left, limit + EXTRA_ROWS):
        ids = set(context.ids[page].tolist())
        chains = scored.relations.find_successors(ids)
        ids.update(*chains.values())
        successors |= chains
        for pk in ids:
            row = context.row(pk)
            if row is not None and allowed[row]:
                rows[pk] = row
        for memory in read_memories(soul, ids & rows.keys()):
            if memory.archived_at and not with_archived:
                continue
            memory.soul = soul
            score = float(totals[rows[memory.pk]])
            weight = 1.0 if memory.pinned else memory.importance
            state_signals[memory.pk] = ranking.compute_state_signals(
                score, weight, archived=memory.archived_at is not None
            )
            memories[memory.pk] = memory
            scores[memory.pk] = score + sum(state_signals[memory.pk].values())
        adjusted = ranking.apply_supersessions(scores, successors) if successors else scores
        top = _drop_repeats(adjusted, memories)[:limit]
        # An unread memory can outrank only a memory whose score was lowered.
        if len(top) == limit and top[-1][0] >= totals[page[-1]] * (1 - ranking.IMPORTANCE):
            break

    def build_hit(score: float, pk: int) -> Hit:
        row, newer, why = rows[pk], successors.get(pk), {}
        if explain:
            if scored.totals[row]:
                why = {name: float(part[row]) for name, part in scored.parts.items()} | state_signals[pk]
            why["passage"] = float(totals[row] - scored.totals[row])
            why["superseded" if score < scores[pk] else "supersedes"] = score - scores[pk]
        why = {name: value for name, value in why.items() if value}
        return Hit(memories[pk], score, superseded_by=max(newer) if newer else None, why=why)

    return [build_hit(score, pk) for score, pk in top]


def _merge_messages(scored: Scored, totals: Scores) -> tuple[Scores, Scores]:
    """Raise facts to their passages' scores. Return the scores, and a copy with 0 for each replaced row."""
    context = scored.context
    facts, turns = context.fact_turns
    turn_best = ranking.max_by_group(context.turns, totals)
    if facts.size:
        own_parts = [scored.parts[name] for name in ranking.OWN_TEXT_SIGNALS if name in scored.parts]
        own = np.sum(own_parts, 0) * (totals > 0)
        replaces = own[facts] >= REPLACES_PASSAGE * ranking.max_by_group(context.turns, own)[turns]
        # Scale a message's facts together: the best gets the passage's score, and their ratios stay.
        fact_best = ranking.max_by_group(turns, totals[facts], len(totals))[turns]
        gains = turn_best[turns] / np.maximum(fact_best, 1e-9)
        totals[facts] *= np.where(replaces, np.maximum(gains, 1), 1)
        left = totals * (totals >= turn_best[context.turns])
        left[facts[~replaces]] = 0
        return totals, left
    return totals, totals * (totals >= turn_best[context.turns])


def _drop_repeats(scores: Mapping[int, float], memories: Mapping[int, Memory]) -> list[tuple[float, int]]:
    """Sort by score, best first, and drop each hit whose message is already shown.

    A passage is dropped for a better passage of its message, and for any unarchived fact from its message.
    """
    shown = {each.message_id for each in memories.values() if not each.is_passage and not each.archived_at}
    shown.discard(None)
    by_passage, found = set[int](), []
    for score, pk in sorted(((score, pk) for pk, score in scores.items()), reverse=True):
        memory = memories[pk]
        if memory.message_id in by_passage or (memory.is_passage and memory.message_id in shown):
            continue
        if memory.message_id:
            (by_passage if memory.is_passage else shown).add(memory.message_id)
        found.append((score, pk))
    return found


def read_memories(soul: Soul, ids: Collection[int]) -> list[Memory]:
    """Load memories with plain SQL, since building even a raw queryset would take longer than the query."""
    if not ids:
        return []
    select, names, converters = _build_select()
    with connection.cursor() as cursor:
        sql = f"{select} WHERE owner_id = %s AND NOT hidden AND id IN ({', '.join(['%s'] * len(ids))})"
        cursor.execute(sql, [soul.owner_id, *ids])
        rows = list(map(list, cursor.fetchall()))
    for place, convert in converters:
        for row in rows:
            row[place] = convert(row[place])
    return [Memory.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


@cache
def _build_select() -> tuple[str, list[str], list[tuple[int, Callable[[Any], Any]]]]:
    """Return the `SELECT` for memories, its field names, and the converters for this database's values."""
    fields, table = Memory._meta.concrete_fields, Memory._meta.db_table
    converters: list[tuple[int, Callable[[Any], Any]]] = [
        (place, partial(convert, expression=field.get_col(table), connection=connection))
        for place, field in enumerate(fields)
        for convert in connection.ops.get_db_converters(field.get_col(table))
    ]
    names = [field.attname for field in fields]
    return f"SELECT {', '.join(map(connection.ops.quote_name, names))} FROM {table}", names, converters


def iter_pages(scores: Scores, size: int) -> Iterator[Rows]:
    """Yield the rows with a score, best and then newest first, in growing pages.

    Most callers need one page.
    """
    left = scores.copy()
    while (page := ranking.find_best(left, size)).size:
        yield page
        left[page], size = 0, min(size * 4, _MAX_PAGE_SIZE)
