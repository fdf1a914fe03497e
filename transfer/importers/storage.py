"""Temporary import files in the data folder. Each belongs to one user, and is deleted when it expires."""

import enum
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.conf import settings

from identity.errors import Conflict, NotFound

HOUR = 3600
DAY = 24 * HOUR


class Kind(enum.StrEnum):
    UPLOAD = "upload"
    CLAIMED = "claimed"
    """An upload that a request is importing."""
    NOTES = "notes"
    """The memories that an import has yet to store."""
    HISTORY = "history"
    """A folder with the conversations that an import has yet to store."""


def _get_folder() -> Path:
    return Path(settings.SOULKEEP_HOME) / "uploads"


def create_folder() -> Path:
    folder = _get_folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def locate(user_id: int, key: str, kind: Kind) -> Path:
    """Return the file's path. `key` may come from a request, so it must be 32 hexadecimal digits."""
    if not re.fullmatch("[0-9a-f]{32}", key):
        raise NotFound("There is no such upload.")
    return _get_folder() / f"{user_id}-{key}.{kind}"


@contextmanager
def create(user_id: int, key: str, kind: Kind) -> Iterator[IO[bytes]]:
    """Open a new file for writing. It is synced when the block ends, and deleted if the block fails."""
    path = locate(user_id, key, kind)
    with convert_disk_errors():
        create_folder()
        path.touch(mode=0o600, exist_ok=False)
        try:
            with path.open("r+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink(missing_ok=True)
            raise


@contextmanager
def convert_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The data folder cannot hold this import: {error.strerror or error}. Nothing was imported."
        raise Conflict(message, code="storage") from error


def delete(path: Path) -> None:
    """Delete a file or a folder, which another process may be deleting too."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def delete_all(user_id: int, *kinds: Kind) -> None:
    for kind in kinds:
        for path in _get_folder().glob(f"{user_id}-*.{kind}"):
            delete(path)


def sweep() -> None:
    for path in _get_folder().glob("*"):
        # An import that was interrupted can still be finished after the server was off for some days.
        lifetime = 7 * DAY if path.suffix[1:] in (Kind.NOTES, Kind.HISTORY) else HOUR
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - lifetime:
                delete(path)
