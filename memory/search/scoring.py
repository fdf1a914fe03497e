"""Score every memory for a query, and keep the signals behind each score."""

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
    """Which memories match at all, however weakly. Hidden memories never match."""
    share: Scores
    """The fraction of the query's keywords, weighted by IDF, that a memory has in its text or context."""
    closeness: Scores | None
    """The cosine with the query, rescaled to 0 for unrelated texts.

    NaN for a memory without a vector, and None if no memory has one.
    """
    timing: Timing | None
    comparer: Comparer | None
    failure: embedder.Unavailable | None = None
    """Why the query has no vector, if it was sent to the embedder."""

    @cached_property
    def totals(self) -> Scores:
        return np.where(self.matches, sum(self.parts.values()), np.float32(0))


def score(soul: Soul, query: str, project: str | None = None) -> Scored | None:
    """Return None if the soul has no memories. The caller checks access, and that the query is not blank."""
    model, owner = embedder.get_embedder(), soul.owner
    asked = set(terms.analyze_query(query))
    with index.current(soul) as soul_index:
        if not soul_index.ids:
            return None
        context, relations = soul_index.context, soul_index.relations
        aliases = relations.find_named(asked)
        match = soul_index.keywords.match(query, aliases)
        timing = dates.find_timing(query, context, soul_index.keywords, owner.today, owner.zone)
        asked |= {name[0] for names in aliases for name in names}
        subjects = soul_index.find_subjects(asked)
        common_names = {term for term in subjects if soul_index.is_common_subject(term)}
        common_names |= soul_index.find_owner_names(query)
        comparer = soul_index.get_comparer(model) if model.ready() and model.understands(query) else None

    # A very common name would pull the query's vector towards small talk with that name in it.
    common_names.update(terms.analyze_query(owner.username))
    meaning, floor, failure = None, 0.0, None
    try:
        meaning, floor = _compare(model, comparer, terms.remove_terms(query, common_names))
    except embedder.Unavailable as error:
        failure = error
    parts, matches = ranking.compute_signals(
        context,
        ranking.Query(
            query,
            match,
            meaning,
            comparer.compare_with_first if comparer else None,
            timing,
            [columns.hash_label(term) for term in subjects],
            columns.hash_label(project or ""),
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
