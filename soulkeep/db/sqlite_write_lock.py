"""Writers to SQLite take turns.

SQLite has no queue: a waiting writer polls, less often the longer it has waited, so newcomers overtake it
until it times out. Here one thread of a process polls, and the others wait behind it.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

# After this a thread polls for itself, so that behind one long transaction the timeouts do not add up.
PATIENCE_SECONDS = 30

_polling = threading.Lock()


def _in_turn(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    if sql != "BEGIN IMMEDIATE" or not _polling.acquire(timeout=PATIENCE_SECONDS):
        return execute(sql, *rest)
    try:
        return execute(sql, *rest)
    finally:
        _polling.release()


def watch(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Called with each new connection."""
    if connection.vendor == "sqlite" and _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)
