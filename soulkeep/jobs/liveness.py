"""A sign of life that passes through beat, the broker and a worker, as every job does."""

import time

from django.core.cache import caches
from redis import RedisError

STALE_SECONDS = 60


def record() -> None:
    caches["pulse"].set("pulse", time.time(), timeout=None)


def last() -> float | None:
    """When the last one came, 0 if none has, or None if the broker does not answer."""
    try:
        return caches["pulse"].get("pulse", 0)
    except (RedisError, OSError):
        return None
