"""Every memory's score for a query, and the evidence behind it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from identity.models import Soul
from inference.embeddings import embedder
from memory.search import columns, dates, index, ranking
from memory.search.context import Context, Flags
from memory.search.dates import Timing
from memory.search.keywords import Scores
from memory.search.relations import Relations
from memory.search.vectors import Comparer, Meaning, measure_floor
from textlib import chunks, terms


@dataclass(frozen=True)
class Scored:
    """Each array has an entry for each row of `context`."""

    query: str
    context: Context
    relations: Relations
    parts: dict[str, Scores]
    """What each signal adds to the score."""
    matches: Flags
    """Which memories match at all, however faintly. None that is hidden does."""
    share: Scores
    """The part of the query's keywords, weighted by IDF, that a memory has in its text or context."""
    closeness: Scores | None
    """The cosine with the query, from 0 for unrelated texts; NaN without a vector. None if none has one."""
    timing: Timing | None
    comparer: Comparer | None
    failure: embedder.Unavailable | None = None
    """Why the query has no vector, if it was sent to the embedder."""

    @cached_property
    def totals(self) -> Scores:
        return np.where(self.matches, sum(self.parts.values()), np.float32(0))


def score(soul: Soul, query: str, project: str | None = None) -> Scored | None:
    """None if the soul has no memories. The caller has checked who asks, and that the query is not blank."""
    model, asked, owner = embedder.current(), set(terms.of_query(query)), soul.owner
    with index.current(soul) as held:
        if not held.ids:
            return None
        context, relations, aliases = held.context, held.relations, held.relations.named_by(asked)
        match = held.keywords.match(query, aliases)
        timing = dates.find_timing(query, context, held.keywords, owner.today, owner.zone)
        asked |= {name[0] for names in aliases for name in names}
        subjects = held.find_subjects(asked)
        regulars = {term for term in subjects if held.is_regular(term)}
        regulars |= held.find_owners_names(query)
        comparer = held.vectors(model) if model.ready() and model.understands(query) else None

    # A name that is everywhere would draw the query's vector towards small talk with that name in it.
    regulars.update(terms.of_query(owner.username))
    meaning, floor, failure = None, 0.0, None
    try:
        meaning, floor = _compare(model, comparer, terms.without(query, regulars))
    except embedder.Unavailable as error:
        failure = error
    parts, matches = ranking.signals(
        context,
        ranking.Query(
            query,
            match,
            meaning,
            comparer.compare_with_first if comparer else None,
            timing,
            [columns.encode(term) for term in subjects],
            columns.encode(project or ""),
        ),
    )
    closeness = (meaning.cosines - floor) / (1 - floor) if meaning else None
    return Scored(
        query, context, relations, parts, matches, match.share, closeness, timing, comparer, failure
    )


def _compare(model: embedder.Embedder, comparer: Comparer | None, query: str) -> tuple[Meaning | None, float]:
    if not comparer:
        return None, 0
    [vector] = model.embed([next(chunks.split(query))])
    return comparer.compare(vector), measure_floor(model)
