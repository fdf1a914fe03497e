"""What this process and Redis still hold of an owner whose rows are gone."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from functools import lru_cache
from inspect import getattr_static
from typing import Any

import redis
from cachetools import Cache
from django.conf import settings
from django.core.cache import cache

from identity import scope
from identity.models import Soul
from memory.search import index

_PACKAGES = ("serving", "presets", "memory", "identity")
_QUOTING_KEYS = ("drift:*", "marks:*")
_MEMOIZED = type(lru_cache(print))


def forget(souls: Iterable[Soul]) -> None:
    """Most caches cannot tell whose text they hold, so everyone's goes, and is worked out again."""
    for soul in souls:
        # An index that finds its store gone starts afresh.
        with scope.owner(soul.owner_id), index.current(soul):
            pass
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in _PACKAGES:
            for value in list(vars(module).values()):
                _clear(value, module)
    if (shared := settings.CACHES["default"]).get("LOCATION"):
        # `clear` would empty the whole of Redis, with the broker's queue.
        with redis.Redis.from_url(shared["LOCATION"], **shared.get("OPTIONS", {})) as client:
            for pattern in _QUOTING_KEYS:
                for key in client.scan_iter(cache.make_key(pattern), 1000):
                    client.delete(key)
    else:
        cache.clear()


def _clear(value: Any, module: Any) -> None:
    """Found by their kind, so that a new cache is not missed. One without a bound holds no user's text."""
    # Not `isinstance`, which would wake Django's lazy objects.
    kind = type(value)
    if kind is _MEMOIZED and not value.cache_parameters()["maxsize"]:
        return
    if not issubclass(kind, type) and getattr_static(value, "cache_clear", None):
        value.cache_clear()
    elif issubclass(kind, Cache):
        with getattr(module, "_lock", nullcontext()):
            value.clear()
