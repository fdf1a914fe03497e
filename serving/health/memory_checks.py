"""Find the memories that read as self-knowledge. Only those changed since the last check are read."""

from collections.abc import Iterator
from dataclasses import replace

from django.core.cache import cache
from django.db.models import QuerySet
from django.db.models.functions import Left

from identity.actors import Actor
from identity.models import Soul
from memory.memories import memories
from memory.models import Memory, Store
from serving.health import content_checks, english
from serving.health.findings import Finding
from textlib import digests

CACHE_SECONDS = 30 * 24 * 3600
_IDS_PER_QUERY = 10_000


def list_findings(actor: Actor, soul: Soul, names: english.Names, limit: int) -> list[Finding]:
    """Return the newest `limit` findings. The last one counts those that were left out."""
    facts = memories.list_facts(actor, soul)
    suspects = sorted(_refresh_suspects(soul, names), reverse=True)
    ids: list[int] = []
    for start in range(0, len(suspects), _IDS_PER_QUERY):
        # Skip pinned memories: by pinning one, the owner says that it belongs there.
        rows = facts.filter(pk__in=suspects[start : start + _IDS_PER_QUERY], archived_at=None, pinned=False)
        ids += rows.values_list("pk", flat=True)
    found = list(_check(facts.filter(pk__in=ids[:limit]), soul, names))
    if found:
        found[-1] = replace(found[-1], more=len(ids[limit:]))
    return found


def _refresh_suspects(soul: Soul, names: english.Names) -> set[int]:
    """Update and return the cached ids of suspect memories.

    No text is cached, so erasure need not clear it.
    """
    # A restore can give the id to another soul, and a release can change the patterns.
    key = "health:" + digests.hash_text(repr((soul.pk, soul.created_at, names, english.read_patterns())))
    # Read the version before the rows, so that a row written in between is checked next time.
    version = Store.objects.filter(soul=soul).values_list("version", flat=True).first() or 0
    checked_version, suspects = cache.get(key, (-1, set()))
    if checked_version == version:
        return suspects
    if checked_version > version:
        checked_version, suspects = -1, set()
    # Do not filter by kind here, or SQLite would use that index instead of the version's.
    changed = Memory.with_hidden.filter(soul=soul, version__gt=checked_version)
    suspects -= set(changed.values_list("pk", flat=True))
    found = _check(changed.exclude(kind=Memory.Kind.PASSAGE), soul, names)
    suspects |= {finding.memory for finding in found}
    cache.set(key, (version, suspects), CACHE_SECONDS)
    return suspects


def _check(rows: QuerySet[Memory], soul: Soul, names: english.Names) -> Iterator[Finding]:
    openings = rows.values_list("pk", Left("text", content_checks.MEMORY_CHARS), "origin").iterator()
    said = ((pk, text, origin == Memory.Origin.OWNER) for pk, text, origin in openings)
    return content_checks.check_memories(said, names, self_space=soul.self_space)
