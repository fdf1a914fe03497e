"""Searching a soul's memories."""

import math

import numpy as np

from identity import limits
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from inference.embeddings import embedder
from memory.memories import access_counts, activity_days
from memory.models import Memory, Mention
from memory.search import columns, embedding, hits, recency, scoring
from memory.search.context import Context, Flags, Numbers
from memory.search.results import Filters, Results
from memory.search.scoring import Scored
from textlib.control_characters import UNSTORABLE

MAX_RESULTS = 1000
MAX_QUERY_BYTES = limits.MIB
# The closeness at which a memory is relevant to a query with which it shares no word. More memories give more
# chance matches, so the threshold rises with each tenfold increase in their number.
MIN_CLOSENESS, MIN_CLOSENESS_PER_TENFOLD = 0.2, 0.05
_UNFILTERED = Filters()


def search(
    actor: Actor,
    soul: Soul,
    query: str,
    *,
    limit: int = 10,
    filters: Filters = _UNFILTERED,
    explain: bool = False,
    credit: bool = True,
) -> Results:
    """Return the best memories first. With `credit`, the memories that an agent finds count as accessed."""
    actor.require_reader(soul)
    query = validate_query(query, limit)
    if filters.kind and filters.kind not in Memory.Kind.values:
        raise Invalid('A memory\'s kind is "fact" or "passage".')
    if not query.strip():
        return Results([])
    scored, found = scoring.score(soul, query, filters.project), []
    if scored:
        allowed = _apply_filters(soul, filters, scored.context)
        if _has_relevant_memory(scored, allowed):
            with_archived = filters.archived is not False
            found = hits.find_best(soul, scored, allowed, limit, with_archived=with_archived, explain=explain)
            found = recency.put_latest_first(soul, scored, allowed, found, filters.project, explain=explain)
            del found[limit:]
    if actor.token and credit:
        activity_days.mark_today(soul.owner)
        access_counts.record(soul, [hit.memory.pk for hit in found])
    return Results(found, _build_notice(actor, soul, query, scored))


def validate_query(query: str, limit: int) -> str:
    if not 1 <= limit <= MAX_RESULTS:
        raise Invalid(f"Ask for between 1 and {MAX_RESULTS:,} results.")
    return limits.validate_text(UNSTORABLE.sub(" ", query), "A query", MAX_QUERY_BYTES, required=False)


def _has_relevant_memory(scored: Scored, allowed: Flags) -> bool:
    """Return whether any memory has a word of the query, matches its dates, or is close to it in meaning."""
    relevant = scored.share > 0
    if scored.timing:
        relevant |= scored.timing.timely > 0
    if scored.closeness is not None:
        tenfolds = math.log10(max(len(allowed) / 10, 1))
        relevant |= scored.closeness >= MIN_CLOSENESS + MIN_CLOSENESS_PER_TENFOLD * tenfolds
    return bool((relevant & allowed & scored.matches).any())


def _build_notice(actor: Actor, soul: Soul, query: str, scored: Scored | None) -> str:
    """Explain why the search was limited to keywords, in whole or in part. Return "" if it was not."""
    model = embedder.get_embedder()
    if scored and scored.closeness is not None:
        lacking = np.isnan(scored.closeness) & scored.context.must_have_vector
        waiting = _count_waiting(actor, soul, scored.context.ids[lacking])
        total = np.count_nonzero(scored.context.visible)
        return (
            f"{waiting:,} of {total:,} memories await embedding, and match by keyword only."
            if waiting
            else ""
        )
    if model.state != "ready":
        reason = {"off": "is off", "loading": "is still loading or downloading", "failed": "is not available"}
        return f"Keyword search only: the embedder {reason[model.state]}."
    if not model.understands(query):
        return "Keyword search only: the embedder does not know this script."
    if not scored or not scored.context.visible.any():
        return ""
    if isinstance(scored.failure, embedder.Refused):
        return "Keyword search only: the embedder refused this query."
    if scored.failure:
        return "Keyword search only: the embedder failed on this query. Try again."
    if _count_waiting(actor, soul, scored.context.ids[scored.context.expects_vector]):
        return "Keyword search only: these memories await embedding."
    return "Keyword search only: the embedder refused these memories."


def _count_waiting(actor: Actor, soul: Soul, lacking_ids: Numbers) -> int:
    """Count the memories in `lacking_ids`, which have no vector, that the embedder has not refused."""
    if not lacking_ids.size:
        return 0
    refused = list(embedding.list_refused(actor, soul).values_list("pk", flat=True))
    return int(np.count_nonzero(~np.isin(lacking_ids, refused)))


def _apply_filters(soul: Soul, filters: Filters, context: Context) -> Flags:
    allowed = context.visible.copy()
    if filters.kind:
        allowed &= context.passages == (filters.kind == Memory.Kind.PASSAGE)
    if filters.since:
        allowed &= context.times >= filters.since.timestamp()
    if filters.until:
        allowed &= context.times <= filters.until.timestamp()
    if filters.source is not None:
        allowed &= context.sources == columns.hash_label(filters.source)
    if filters.entity_id is not None:
        mentions = Mention.objects.filter(entity_id=filters.entity_id)
        allowed &= np.isin(context.ids, list(mentions.values_list("memory_id", flat=True)))
    if filters.archived:
        archived = soul.memories.exclude(archived_at=None)
        allowed &= np.isin(context.ids, list(archived.values_list("pk", flat=True)))
    return allowed
