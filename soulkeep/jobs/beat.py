"""A scheduler that any number of workers may run at once."""

from contextlib import suppress
from typing import Any

from celery import beat
from django.core.cache import cache
from redis import RedisError


class Scheduler(beat.Scheduler):
    """On Redis, only the first scheduler that finds a job due sends it. A duplicate only costs time."""

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        with suppress(RedisError):
            if not cache.add(f"beat:{entry.name}", True, timeout=entry.schedule.seconds - 1):
                return
        super().apply_entry(entry, producer)
