"""From scores to hits. Archiving and importance change often, and are read afresh for the best only."""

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

SPARE = 3
# A fact stands in for the passage that it came from if it has at least this part of that one's keywords
# and meaning. With less, the query is about something else in the passage.
STANDS_IN = 0.6
_LARGEST_PAGE = 2000


def best(
    soul: Soul,
    scored: Scored,
    allowed: Flags,
    limit: int,
    *,
    with_archived: bool = True,
    explain: bool = False,
) -> list[Hit]:
    """A message takes one place by its best passage, or its facts take their own."""
    context = scored.context
    totals, left = _merge_messages(scored, scored.totals * allowed)
    memories: dict[int, Memory] = {}
    rows: dict[int, int] = {}
    standing: dict[int, dict[str, float]] = {}
    scores: dict[int, float] = {}
    successors: dict[int, list[int]] = {}
    top: list[tuple[float, int]] = []

    for page in pages(left, limit + SPARE):
        ids = set(context.ids[page].tolist())
        chains = scored.relations.chains(ids)
        ids.update(*chains.values())
        successors |= chains
        rows |= {pk: row for pk in ids if (row := context.row(pk)) is not None and allowed[row]}
        for memory in read(soul, ids & rows.keys()):
            if memory.archived_at and not with_archived:
                continue
            memory.soul, score = soul, float(totals[rows[memory.pk]])
            weight = 1.0 if memory.pinned else memory.importance
            standing[memory.pk] = ranking.standing(score, weight, archived=memory.archived_at is not None)
            memories[memory.pk], scores[memory.pk] = memory, score + sum(standing[memory.pk].values())
        settled = ranking.succession(scores, successors) if successors else scores
        top = _without_repeats(settled, memories)[:limit]
        # Only a memory that was pushed down can be overtaken by one that has not been read.
        if len(top) == limit and top[-1][0] >= totals[page[-1]] * (1 - ranking.IMPORTANCE):
            break

    def hit(score: float, pk: int) -> Hit:
        row, newer, why = rows[pk], successors.get(pk), {}
        if explain:
            if scored.totals[row]:
                why = {name: float(part[row]) for name, part in scored.parts.items()} | standing[pk]
            why["passage"] = float(totals[row] - scored.totals[row])
            why["superseded" if score < scores[pk] else "supersedes"] = score - scores[pk]
        why = {name: value for name, value in why.items() if value}
        return Hit(memories[pk], score, superseded_by=max(newer) if newer else None, why=why)

    return [hit(score, pk) for score, pk in top]


def _merge_messages(scored: Scored, totals: Scores) -> tuple[Scores, Scores]:
    """The scores once facts have taken their passages', and a copy with 0 for each row that gave way."""
    context = scored.context
    facts, turns = context.quoting
    of_turn = ranking.best_of_each(context.turns, totals)
    if facts.size:
        own = np.sum([scored.parts[name] for name in ranking.OWN if name in scored.parts], 0) * (totals > 0)
        stands_in = own[facts] >= STANDS_IN * ranking.best_of_each(context.turns, own)[turns]
        # Of several facts from one message, the best takes the place and the others keep their distance.
        gains = of_turn[turns] / np.maximum(
            ranking.best_of_each(turns, totals[facts], len(totals))[turns], 1e-9
        )
        totals[facts] *= np.where(stands_in, np.maximum(gains, 1), 1)
        left = totals * (totals >= of_turn[context.turns])
        left[facts[~stands_in]] = 0
        return totals, left
    return totals, totals * (totals >= of_turn[context.turns])


def _without_repeats(scores: Mapping[int, float], memories: Mapping[int, Memory]) -> list[tuple[float, int]]:
    """The best first, without a passage whose message is among them already, or through a fact in use."""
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


def read(soul: Soul, ids: Collection[int]) -> list[Memory]:
    """In SQL, since building this query, even as a raw queryset, would take longer than running it."""
    if not ids:
        return []
    select, names, converters = _prepare_reading()
    with connection.cursor() as cursor:
        sql = f"{select} WHERE owner_id = %s AND NOT hidden AND id IN ({', '.join(['%s'] * len(ids))})"
        cursor.execute(sql, [soul.owner_id, *ids])
        rows = list(map(list, cursor.fetchall()))
    for place, convert in converters:
        for row in rows:
            row[place] = convert(row[place])
    return [Memory.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


@cache
def _prepare_reading() -> tuple[str, list[str], list[tuple[int, Callable[[Any], Any]]]]:
    """A memory's `SELECT`, its fields, and what turns this database's values into theirs."""
    fields, table = Memory._meta.concrete_fields, Memory._meta.db_table
    converters: list[tuple[int, Callable[[Any], Any]]] = [
        (place, partial(convert, expression=field.get_col(table), connection=connection))
        for place, field in enumerate(fields)
        for convert in connection.ops.get_db_converters(field.get_col(table))
    ]
    names = [field.attname for field in fields]
    return f"SELECT {', '.join(map(connection.ops.quote_name, names))} FROM {table}", names, converters


def pages(scores: Scores, size: int) -> Iterator[Rows]:
    """The rows with a score, best and then newest first, in ever larger pages. Most callers need only one."""
    left = scores.copy()
    while (page := ranking.find_best(left, size)).size:
        yield page
        left[page], size = 0, min(size * 4, _LARGEST_PAGE)
