"""Count requests in fixed windows of time, in the cache."""

import logging
import time

from django.core.cache import cache
from redis import RedisError

from identity.errors import TooFast

logger = logging.getLogger(__name__)


def enforce(name: str, limit: int, seconds: int, rule: str) -> None:
    """Count a request under `name`, and raise `TooFast` past the limit. `rule` starts the message."""
    window, elapsed = divmod(int(time.time()), seconds)
    key = f"soulkeep:{name}:{window}"
    try:
        count = 1 if cache.add(key, 1, timeout=2 * seconds) else cache.incr(key)
    except (RedisError, ValueError) as error:
        logger.warning("A request was not counted toward the rate limit: %s", error)
        return
    if count > limit:
        wait = seconds - elapsed
        raise TooFast(f"{rule} Try again in {wait} s.", retry_after=wait)
