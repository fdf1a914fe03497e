"""Recognise outages (a full disk, no memory, a busy or unreachable database) behind an exception."""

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

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# PostgreSQL's SQLSTATE codes, or the classes that they start with.
_DISK_FULL = "53100"
_CONTENDED = ("40001", "40P01", "55P03", "57014")
_UNREACHABLE = ("08", "25006", "53", "57P", "58")


def find_outage(error: BaseException | None) -> Unavailable | None:
    """Return the outage behind an error, if any. The first failure wins over later ones during clean-up."""
    for cause in reversed(list(_walk_causes(error))):
        if outage := _classify(cause):
            return outage
    return None


def log_outage(error: BaseException | None) -> Unavailable | None:
    """Call `find_outage`, and log the outage for the server's operator."""
    if outage := find_outage(error):
        logger.error("%s (%s)", outage.message, error)
    return outage


def is_sqlite_busy(error: BaseException) -> bool:
    """Return whether Django raised `error` because a SQLite lock was held."""
    return getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def _walk_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _classify(error: BaseException) -> Unavailable | None:
    if isinstance(error, OSError) and error.errno in _NO_SPACE:
        return _build_disk_full("The disk")
    if isinstance(error, MemoryError):
        message = "Soulkeep ran out of memory. Send or import less at a time, or let it use more."
        return Unavailable(message, code="out_of_memory")
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if is_sqlite_busy(error):
        return _build_busy()
    if name := getattr(error.__cause__, "sqlite_errorname", None):
        return _classify_sqlite(name)
    # An error that PostgreSQL did not send has no code: the connection failed.
    state = getattr(error.__cause__, "sqlstate", None) or "08"
    if state == _DISK_FULL or "No space left on device" in str(error):
        return _build_disk_full("The database's disk")
    if state.startswith(_CONTENDED):
        return _build_busy()
    if state.startswith(_UNREACHABLE):
        return Unavailable(
            "The database does not answer. Try again in a moment; if this lasts, run `soulkeep doctor`."
        )
    return None


def _classify_sqlite(name: str) -> Unavailable | None:
    if name == "SQLITE_FULL":
        return _build_disk_full("The database's disk")
    if not name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return None
    # When there is no room for the journal or its index, SQLite reports only the step that failed.
    with suppress(OSError):
        if shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free < MIB:
            return _build_disk_full("The database's disk")
    return Unavailable(
        "The database's file cannot be read or written. Check that its disk is sound, "
        "that it is not full or over a quota, and that this account may write there."
    )


def _build_disk_full(what: str) -> DiskFull:
    return DiskFull(f"{what} is full, so this was not saved. Make room on it, and try again.")


def _build_busy() -> Unavailable:
    message = "The database is busy with other work, so this was not saved. Try again in a moment."
    return Unavailable(message, code="database_busy")
