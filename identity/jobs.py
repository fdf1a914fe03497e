"""Background work. A row says what is pending and a sweep finishes it, so a message only makes it sooner."""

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
    """A Celery task that takes an owner's id first, and runs `work` on the rest in that owner's scope."""
    return _make_task(work, job_queues.OWNER_JOBS)


def model_task(work: Callable[..., None]) -> Any:
    """An `owner_task` that may wait for a language model, and so runs on the threads that are for that."""
    return _make_task(work, job_queues.MODEL_JOBS)


def _make_task(work: Callable[..., None], queue: job_queues.FairQueue) -> Any:
    @wraps(work)
    def task(owner_id: int, *ids: int) -> None:
        with scope.owner(owner_id):
            work(*ids)

    # Celery makes each option an attribute of the task, which is where the pool looks.
    options: dict[str, Any] = {"typing": False, "job_queue": queue}
    return shared_task(**options)(task)


@contextmanager
def log_failure(what: str, pk: int | None = None) -> Iterator[None]:
    """For one row or step of a sweep, so that the rest go on. Only a lost database ends the sweep."""
    try:
        yield
    except Exception as error:
        if isinstance(error, DatabaseError | InterfaceError) and not _has_database():
            raise
        logger.exception("The sweep failed at %s, and goes on.", what if pk is None else f"{what} {pk}")


def _has_database() -> bool:
    return connection.connection is not None and connection.is_usable()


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
        if _is_redundant(job_queues.Job(task, owner_id, ids)):
            return
        try:
            with current_app.producer_or_acquire() as producer:
                # Left to itself, Kombu keeps trying for six seconds, while the caller waits.
                producer.connection.ensure_connection(max_retries=0)
                current_app.send_task(task, [owner_id, *ids], producer=producer)
        except (OperationalError, OSError) as error:
            logger.warning("%s was not queued, and is left to the sweep: %s", task, error)

    transaction.on_commit(send)


def _is_redundant(job: job_queues.Job) -> bool:
    """Whether this process is a worker that has the job already, or has no room for it."""
    # A running job may have read its row before a write, so only a sweep, which comes again, can skip it.
    is_sweep = bool(current_task) and not hasattr(current_task, "job_queue")
    return any(not queue.accepts(job) or (is_sweep and queue.is_running(job)) for queue in job_queues.ALL)
