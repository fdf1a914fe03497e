"""Which of a soul's memories read as self-knowledge. A check reads only those that changed since the last."""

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

KEPT_SECONDS = 30 * 24 * 3600
_IDS_A_QUERY = 10_000


def list_findings(actor: Actor, soul: Soul, names: english.Names, most: int) -> list[Finding]:
    """The newest `most`, the last of which counts the rest."""
    facts = memories.list_facts(actor, soul)
    suspects = sorted(_update(soul, names), reverse=True)
    ids: list[int] = []
    for start in range(0, len(suspects), _IDS_A_QUERY):
        # To pin a memory is to say that it is where it should be.
        rows = facts.filter(pk__in=suspects[start : start + _IDS_A_QUERY], archived_at=None, pinned=False)
        ids += rows.values_list("pk", flat=True)
    found = list(_check(facts.filter(pk__in=ids[:most]), soul, names))
    if found:
        found[-1] = replace(found[-1], more=len(ids[most:]))
    return found


def _update(soul: Soul, names: english.Names) -> set[int]:
    """Only ids are cached, so an erasure has nothing to clear."""
    # A restore can give the id to another soul, and a release can change the patterns.
    key = "health:" + digests.of_text(repr((soul.pk, soul.created_at, names, english.read_patterns())))
    # Before the rows, so that one written in between is read again next time.
    version = Store.objects.filter(soul=soul).values_list("version", flat=True).first() or 0
    read_through, suspects = cache.get(key, (-1, set()))
    if read_through == version:
        return suspects
    if read_through > version:
        read_through, suspects = -1, set()
    # Without the kind, which would make SQLite choose that index over the version's.
    changed = Memory.with_hidden.filter(soul=soul, version__gt=read_through)
    suspects -= set(changed.values_list("pk", flat=True))
    found = _check(changed.exclude(kind=Memory.Kind.PASSAGE), soul, names)
    suspects |= {finding.memory for finding in found}
    cache.set(key, (version, suspects), KEPT_SECONDS)
    return suspects


def _check(rows: QuerySet[Memory], soul: Soul, names: english.Names) -> Iterator[Finding]:
    openings = rows.values_list("pk", Left("text", content_checks.MEMORY_CHARS), "origin").iterator()
    said = ((pk, text, origin == Memory.Origin.OWNER) for pk, text, origin in openings)
    return content_checks.of_memories(said, names, self_space=soul.self_space)
