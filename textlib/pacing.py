"""Pause during long work on text, so that the process's other requests are not starved.

A request releases the GIL at every database query. Next to a CPU-bound thread that never sleeps, it has to
wait for the GIL again after each query.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WORK_SECONDS = 0.005
MAX_PAUSE_SECONDS = 0.25

_resumed_at: ContextVar[float | None] = ContextVar("resumed_at", default=None)


@contextmanager
def paced(wanted: bool) -> Iterator[None]:
    """Enable `pause` inside the block, if `wanted`. The block must hold no lock."""
    previous = _resumed_at.set(time.monotonic() if wanted else None)
    try:
        yield
    finally:
        _resumed_at.reset(previous)


def pause() -> None:
    """In a `paced` block, sleep for as long as the work since the last pause took."""
    resumed_at = _resumed_at.get()
    if resumed_at is None:
        return
    worked = time.monotonic() - resumed_at
    if worked >= WORK_SECONDS:
        time.sleep(min(worked, MAX_PAUSE_SECONDS))
        _resumed_at.set(time.monotonic())
