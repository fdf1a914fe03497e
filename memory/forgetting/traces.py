"""Leaving no bytes of erased rows in SQLite's file.

`secure_delete` overwrites a row as it is deleted, but not the copies that page splits left in the unused
parts of other pages. Only VACUUM removes those, and it stops every writer, so it waits for a quiet moment.
"""

import logging
from contextlib import suppress
from pathlib import Path

from django.db import OperationalError, connection, transaction

from identity.errors import describe_cause
from memory.forgetting import pending

logger = logging.getLogger(__name__)

QUIET_SECONDS = 30
MAX_DELAY_SECONDS = 3600


def leave_no_bytes(owner_id: int) -> None:
    """Call it inside the transaction that erases, before any row changes."""
    if connection.vendor == "sqlite":
        _run("PRAGMA secure_delete = ON")
        pending.add("database", owner_id)
        transaction.on_commit(_try_emptying_log)


def is_rewrite_due() -> bool:
    """Whether one is pending, and either nobody has written lately or it has waited long enough."""
    jobs = pending.list_jobs("database")
    if not any(map(pending.is_due, jobs)):
        return False
    idle = pending.measure_age(Path(f"{connection.settings_dict['NAME']}-wal"))
    ages = [pending.measure_age(job) for job in jobs]
    return min(idle, *ages) >= QUIET_SECONDS or max(ages) >= MAX_DELAY_SECONDS


def rewrite_file() -> bool:
    """Rewrite it once for all the pending erasures. Return False if that failed, and they stay pending."""
    # Each was added under the write lock, so its transaction has ended by the time that VACUUM has the lock.
    jobs = pending.list_jobs("database")
    try:
        if jobs and connection.vendor == "sqlite":
            _run("VACUUM")
            _empty_log(wait_ms=5000)
    except OperationalError as error:
        logger.warning("The database's file was not rewritten after an erasure: %s", describe_cause(error))
        for job in jobs:
            pending.failure_file(job).touch()
        return False
    for job in jobs:
        pending.finish(job)
    return True


def _try_emptying_log() -> None:
    # If someone is using the log, the rewrite empties it.
    with suppress(OperationalError):
        _empty_log(wait_ms=0)


def _empty_log(wait_ms: int) -> None:
    """The write-ahead log holds earlier versions of pages."""
    # This does the copying and stops nobody. TRUNCATE stops writers, even while it waits for readers.
    _run("PRAGMA wal_checkpoint(PASSIVE)")
    [(usual_ms,)] = _run("PRAGMA busy_timeout")
    _run(f"PRAGMA busy_timeout = {wait_ms}")
    try:
        [(busy, _, _)] = _run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _run(f"PRAGMA busy_timeout = {usual_ms}")
    if busy:
        raise OperationalError("another connection is using the write-ahead log")


def _run(statement: str) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
