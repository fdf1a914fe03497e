"""Queue a process's SQLite writers behind one lock, so that none of them starves.

SQLite has no queue: a waiting writer polls, less often the longer it has waited, so newer writers get in
first until it times out. Here one thread of a process polls, and the others wait for the lock.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

# After this time a thread polls without the lock, so that timeouts do not add up behind a long transaction.
MAX_WAIT_SECONDS = 30

_polling = threading.Lock()


def _execute_with_lock(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    if sql != "BEGIN IMMEDIATE" or not _polling.acquire(timeout=MAX_WAIT_SECONDS):
        return execute(sql, *rest)
    try:
        return execute(sql, *rest)
    finally:
        _polling.release()


def install_wrapper(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Install the execute wrapper on a new SQLite connection."""
    if connection.vendor == "sqlite" and _execute_with_lock not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute_with_lock)
