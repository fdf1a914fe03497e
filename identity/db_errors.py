"""Telling a failure of what Soulkeep stands on from a fault of its own."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.db import InterfaceError, OperationalError, connection

from identity.errors import DiskFull, Unavailable
from identity.limits import MIB

logger = logging.getLogger(__name__)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# PostgreSQL's codes, or the classes that they start with.
_DISK_FULL = "53100"
_CONTENDED = ("40001", "40P01", "55P03", "57014")
_AWAY = ("08", "25006", "53", "57P", "58")


def explain(error: BaseException | None) -> Unavailable | None:
    """The outage behind an error, if there is one. The first failure counts, not the clean-up's after it."""
    return next(filter(None, map(_outage, reversed(list(_chain(error))))), None)


def report(error: BaseException | None) -> Unavailable | None:
    """As `explain`, with a line in the log for whoever runs the server."""
    if outage := explain(error):
        logger.error("%s (%s)", outage.message, error)
    return outage


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _outage(error: BaseException) -> Unavailable | None:
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return _full("The disk")
    if isinstance(error, MemoryError):
        message = "Soulkeep ran out of memory. Send or import less at a time, or let it use more."
        return Unavailable(message, code="out_of_memory")
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if name := getattr(error.__cause__, "sqlite_errorname", None):
        return _of_sqlite(name)
    # An error that PostgreSQL did not send has no code: the connection failed.
    state = getattr(error.__cause__, "sqlstate", None) or "08"
    if state == _DISK_FULL or "No space left on device" in str(error):
        return _full("The database's disk")
    if state.startswith(_CONTENDED):
        return _busy()
    if state.startswith(_AWAY):
        return Unavailable(
            "The database does not answer. Try again in a moment; if this lasts, run `soulkeep doctor`."
        )
    return None


def _of_sqlite(name: str) -> Unavailable | None:
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return _busy()
    if name == "SQLITE_FULL":
        return _full("The database's disk")
    if not name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return None
    # With no room for its journal or the journal's index, SQLite names only the step that failed.
    with suppress(OSError):
        if shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free < MIB:
            return _full("The database's disk")
    return Unavailable(
        "The database's file cannot be read or written. Check that its disk is sound, "
        "that it is not full or over a quota, and that this account may write there."
    )


def _full(what: str) -> DiskFull:
    return DiskFull(f"{what} is full, so this was not saved. Make room on it, and try again.")


def _busy() -> Unavailable:
    message = "The database is busy with other work, so this was not saved. Try again in a moment."
    return Unavailable(message, code="database_busy")
