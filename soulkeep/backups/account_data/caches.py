"""Clear a deleted owner's words from the caches of this process and from Redis.

Most caches do not record whose text they hold, so they are emptied for every owner.
"""

import re
from collections.abc import Iterable

import redis
from django.conf import settings
from django.core.cache import cache

from identity import scope
from identity.drift import snapshots
from identity.drift.measurement import weights
from identity.models import Soul
from identity.souls import similar_texts
from inference.embeddings import cache as embedding_cache
from memory.search import columns, index
from presets.derivation import normalization, wishes
from serving.bootstrap import bootstrap
from serving.health import checkup
from serving.turns import context_text
from textlib import blocks, terms

_KEYS_WITH_TEXT = ("drift:*", "marks:*")


def clear(souls: Iterable[Soul]) -> None:
    """Clear the caches. Call this after the rows of `souls` are deleted."""
    for soul in souls:
        # A search index empties itself when it finds that its store is gone.
        with scope.owner(soul.owner_id), index.current(soul):
            pass
    clear_process_caches()
    _clear_django_cache()


def clear_process_caches() -> None:
    """Empty each module-level cache that holds owners' words. A test fails if one is missing here."""
    embedding_cache.clear_cache()
    with bootstrap._lock:
        bootstrap._cache.clear()
    with checkup._lock:
        checkup._file_findings.clear()
    blocks.read.cache_clear()
    columns.hash_label.cache_clear()
    context_text._format_working_memory.cache_clear()
    normalization.list_base_forms.cache_clear()
    normalization.normalize.cache_clear()
    normalization.split_words.cache_clear()
    similar_texts._extract_terms.cache_clear()
    snapshots.is_measured.cache_clear()
    terms.stem.cache_clear()
    weights._find_tier.cache_clear()
    wishes.find_stated.cache_clear()
    # Some patterns are compiled from names and from erased words.
    re.purge()


def _clear_django_cache() -> None:
    config = settings.CACHES["default"]
    if not config.get("LOCATION"):
        cache.clear()
        return
    # On Redis, `cache.clear` would also delete the broker's queue.
    with redis.Redis.from_url(config["LOCATION"], **config.get("OPTIONS", {})) as client:
        for pattern in _KEYS_WITH_TEXT:
            for key in client.scan_iter(cache.make_key(pattern), 1000):
                client.delete(key)
