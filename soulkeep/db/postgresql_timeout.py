"""Time out queries to a PostgreSQL that has stopped answering. libpq has a timeout only for connecting."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections


@contextmanager
def database_deadline(seconds: int) -> Iterator[None]:
    """Make the block's queries raise OperationalError after `seconds`.

    Does nothing on SQLite, where readers never wait.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        yield
        return
    done, expired = threading.Event(), threading.Event()

    def watch() -> None:
        wait: float = seconds
        while not done.wait(wait):
            expired.set()
            _disconnect(database)
            # Repeat, in case the connection was still being opened.
            wait = 0.1

    watcher = threading.Thread(target=watch, name="database deadline", daemon=True)
    # Replaced and not changed, since other threads share the dictionary.
    original = database.settings_dict
    database.settings_dict = original | {"OPTIONS": original["OPTIONS"] | {"connect_timeout": seconds}}
    watcher.start()
    try:
        # Check now: in the first query, a failed health check would cause a second wait, to reconnect.
        database.close_if_health_check_failed()
        if expired.is_set():
            raise OperationalError("The database did not answer in time.")
        yield
    finally:
        done.set()
        watcher.join()
        database.settings_dict = original


def _disconnect(database: Any) -> None:
    """Shut the connection's socket down, which wakes the thread that waits on it. Closing it would not."""
    connection = database.connection
    if connection is None:
        return
    with (
        suppress(database.Database.Error, OSError),
        socket.socket(fileno=socket.dup(connection.fileno())) as copy,
    ):
        copy.shutdown(socket.SHUT_RDWR)
