"""Background work. A row says what is pending and a sweep finishes it, so a message only makes it sooner."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from celery import current_app, shared_task
from django.db import transaction
from kombu.exceptions import OperationalError

from identity import scope

logger = logging.getLogger(__name__)

_queued: ContextVar[set[tuple[str, int, tuple[int, ...]]] | None] = ContextVar("queued", default=None)


def owner_task(work: Callable[..., None]) -> Any:
    """A Celery task that takes an owner's id first, and runs `work` on the rest in that owner's scope."""

    @wraps(work)
    def task(owner_id: int, *ids: int) -> None:
        with scope.owner(owner_id):
            work(*ids)

    return shared_task(typing=False)(task)


@contextmanager
def each_once() -> Iterator[None]:
    """Within the block, which must be within one transaction, queue no job twice."""
    previous = _queued.set(set())
    try:
        yield
    finally:
        _queued.reset(previous)


def enqueue(task: str, owner_id: int, *ids: int) -> None:
    """Queue an `owner_task` by name, once the present transaction has committed."""

    queued = _queued.get()
    if queued is not None:
        if (task, owner_id, ids) in queued:
            return
        queued.add((task, owner_id, ids))

    def send() -> None:
        try:
            with current_app.producer_or_acquire() as producer:
                # Left to itself, Kombu keeps trying for six seconds, while the caller waits.
                producer.connection.ensure_connection(max_retries=0)
                current_app.send_task(task, [owner_id, *ids], producer=producer)
        except (OperationalError, OSError) as error:
            logger.warning("%s was not queued, and is left to the sweep: %s", task, error)

    transaction.on_commit(send)
