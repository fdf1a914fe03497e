"""Pauses in long work on text, so that the other requests of this process go on.

Python runs one thread at a time, and a request gives up its turn at every query. Beside a thread that never
rests, it waits again after each one.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WORK_SECONDS = 0.005
LONGEST_PAUSE_SECONDS = 0.25

_resumed_at: ContextVar[float | None] = ContextVar("resumed_at", default=None)


@contextmanager
def paced(wanted: bool) -> Iterator[None]:
    """Let `pause` take effect in the block, which must hold no lock."""
    previous = _resumed_at.set(time.monotonic() if wanted else None)
    try:
        yield
    finally:
        _resumed_at.reset(previous)


def pause() -> None:
    """In a `paced` block, rest for as long as the work since the last pause took."""
    resumed_at = _resumed_at.get()
    if resumed_at is None:
        return
    worked = time.monotonic() - resumed_at
    if worked >= WORK_SECONDS:
        time.sleep(min(worked, LONGEST_PAUSE_SECONDS))
        _resumed_at.set(time.monotonic())
