"""A Redis cache backend that tolerates an outage, for values that can be computed again."""

from contextlib import suppress
from typing import Any

from django.core.cache.backends.redis import RedisCache
from redis import RedisError


class OptionalRedis(RedisCache):
    """While Redis is down, a read is a miss and a write is dropped. `add` and `incr` still raise."""

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        with suppress(RedisError):
            return super().get(key, default, version)
        return default

    def set(self, *arguments: Any, **options: Any) -> None:
        with suppress(RedisError):
            super().set(*arguments, **options)
