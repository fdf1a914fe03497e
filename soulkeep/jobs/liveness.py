"""Record when a worker last ran a scheduled job, which shows that beat, the broker and a worker are up."""

import time

from django.core.cache import caches
from redis import RedisError

STALE_SECONDS = 60


def record() -> None:
    caches["pulse"].set("pulse", time.time(), timeout=None)


def get_last_seen() -> float | None:
    """Return the last recorded time, 0 if there is none, or None if the broker does not answer."""
    try:
        return caches["pulse"].get("pulse", 0)
    except (RedisError, OSError):
        return None
