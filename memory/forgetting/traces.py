"""Remove the leftover bytes of erased rows from SQLite's file.

`secure_delete` overwrites a row as it is deleted, but not the copies that page splits left in the unused
parts of other pages. Only VACUUM removes those. It blocks every writer, so it runs when the database is idle.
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


def schedule_secure_delete(owner_id: int) -> None:
    """Turn on `secure_delete` and schedule a VACUUM. Call it in the transaction, before any row changes."""
    if connection.vendor == "sqlite":
        _execute("PRAGMA secure_delete = ON")
        pending.add("database", owner_id)
        transaction.on_commit(_try_emptying_log)


def is_rewrite_due() -> bool:
    """Whether a VACUUM is pending, and the database is idle or the VACUUM has waited too long."""
    jobs = pending.list_jobs("database")
    if not any(map(pending.is_due, jobs)):
        return False
    idle = pending.measure_age(Path(f"{connection.settings_dict['NAME']}-wal"))
    ages = [pending.measure_age(job) for job in jobs]
    return min(idle, *ages) >= QUIET_SECONDS or max(ages) >= MAX_DELAY_SECONDS


def rewrite_file() -> bool:
    """Run one VACUUM for all pending erasures. On failure, return False and leave them pending."""
    # Jobs are added under the write lock, so their transactions have ended once VACUUM has the lock.
    jobs = pending.list_jobs("database")
    try:
        if jobs and connection.vendor == "sqlite":
            _execute("VACUUM")
            _empty_log(wait_ms=5000)
    except OperationalError as error:
        logger.warning("The database's file was not rewritten after an erasure: %s", describe_cause(error))
        for job in jobs:
            pending.get_failure_file(job).touch()
        return False
    for job in jobs:
        pending.finish(job)
    return True


def _try_emptying_log() -> None:
    # If another connection is using the log, `rewrite_file` empties it later.
    with suppress(OperationalError):
        _empty_log(wait_ms=0)


def _empty_log(wait_ms: int) -> None:
    """Truncate the write-ahead log, which holds earlier versions of pages."""
    # PASSIVE copies the pages without blocking. TRUNCATE blocks writers, even while it waits for readers.
    _execute("PRAGMA wal_checkpoint(PASSIVE)")
    [(usual_ms,)] = _execute("PRAGMA busy_timeout")
    _execute(f"PRAGMA busy_timeout = {wait_ms}")
    try:
        [(busy, _, _)] = _execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _execute(f"PRAGMA busy_timeout = {usual_ms}")
    if busy:
        raise OperationalError("another connection is using the write-ahead log")


def _execute(statement: str) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
