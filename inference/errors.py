"""Errors from calling an LLM, and the schedule for retrying after them."""

from datetime import datetime, timedelta

from django.utils import timezone

# About a week in all, so that a laptop's model may be off for days.
RETRY_DELAYS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 720, *[1440] * 6)]


class RouteError(Exception):
    """A failed LLM call, explained for the owner. It never quotes the endpoint, which may echo a key."""


class ToolsRefused(RouteError):
    """The same request may succeed without tools."""


class TooLong(RouteError):
    """A shorter prompt may succeed."""


class NotCompatible(RouteError):
    """What answered is not an OpenAI-compatible API."""


class Unavailable(RouteError):
    """The same request may succeed later: the endpoint is down or busy, or an admin must fix the route."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class OutOfTime(Unavailable):
    pass


class Unreachable(Unavailable):
    pass


class WrongAddress(Unavailable):
    """A server answers, but has no API at that path."""


class KeyRefused(Unavailable):
    pass


class UnknownModel(Unavailable):
    pass


def schedule_retry(error: RouteError, earlier_failures: int) -> datetime | None:
    """Return when to try again, or None if waiting will not help or has not helped."""
    if not isinstance(error, Unavailable) or earlier_failures >= len(RETRY_DELAYS):
        return None
    asked = timedelta(seconds=min(error.retry_after, RETRY_DELAYS[-1].total_seconds()))
    return timezone.now() + max(RETRY_DELAYS[earlier_failures], asked)
