"""Define and queue background jobs.

Pending work is recorded in database rows, which a periodic sweep retries. A queued message only gets the work
done sooner, so losing one loses nothing.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from celery import current_app, current_task, shared_task
from django.db import DatabaseError, InterfaceError, connection, transaction
from kombu.exceptions import OperationalError

from identity import job_queues, scope

logger = logging.getLogger(__name__)

_queued: ContextVar[set[tuple[str, int, tuple[int, ...]]] | None] = ContextVar("queued", default=None)


def owner_task(work: Callable[..., None]) -> Any:
    """Make a Celery task that takes an owner's id and row ids, and calls `work` in that owner's scope."""
    return _make_task(work, job_queues.OWNER_JOBS)


def llm_task(work: Callable[..., None]) -> Any:
    """Make an `owner_task` that may wait for an LLM, and so runs on the threads reserved for LLM calls."""
    return _make_task(work, job_queues.LLM_JOBS)


def _make_task(work: Callable[..., None], queue: job_queues.FairQueue) -> Any:
    @wraps(work)
    def task(owner_id: int, *ids: int) -> None:
        with scope.owner(owner_id):
            work(*ids)

    # Celery makes each option an attribute of the task, and the worker pool reads `job_queue` from there.
    options: dict[str, Any] = {"typing": False, "job_queue": queue}
    return shared_task(**options)(task)


@contextmanager
def log_failure(what: str, pk: int | None = None) -> Iterator[None]:
    """Log an error in one row or step of a sweep, and continue. Only a lost database ends the sweep."""
    try:
        yield
    except Exception as error:
        if isinstance(error, DatabaseError | InterfaceError) and not _has_database():
            raise
        logger.exception("The sweep failed at %s, and goes on.", what if pk is None else f"{what} {pk}")


def _has_database() -> bool:
    return connection.connection is not None and connection.is_usable()


@contextmanager
def deduplicated() -> Iterator[None]:
    """Skip duplicate jobs queued within the block. The block must be inside one transaction."""
    previous = _queued.set(set())
    try:
        yield
    finally:
        _queued.reset(previous)


def enqueue(task: str, owner_id: int, *ids: int) -> None:
    """Queue an `owner_task` by name, after the current transaction commits."""

    queued = _queued.get()
    if queued is not None:
        if (task, owner_id, ids) in queued:
            return
        queued.add((task, owner_id, ids))

    def send() -> None:
        if _is_redundant(job_queues.Job(task, owner_id, ids)):
            return
        try:
            with current_app.producer_or_acquire() as producer:
                # By default, Kombu retries for six seconds while the caller waits.
                producer.connection.ensure_connection(max_retries=0)
                current_app.send_task(task, [owner_id, *ids], producer=producer)
        except (OperationalError, OSError) as error:
            logger.warning("%s was not queued, and is left to the sweep: %s", task, error)

    transaction.on_commit(send)


def _is_redundant(job: job_queues.Job) -> bool:
    """Return whether this process is a worker that already has the job, or has no room for it."""
    # A running job may have read its row before the caller's write. Only a sweep may skip that job, because a
    # sweep runs again.
    is_sweep = bool(current_task) and not hasattr(current_task, "job_queue")
    return any(not queue.accepts(job) or (is_sweep and queue.is_running(job)) for queue in job_queues.ALL)
