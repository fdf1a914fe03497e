"""Read and write the user's files. Writes are atomic, so a crash leaves each file whole."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from identity import encodings
from identity.errors import Invalid
from soulkeep.client.http import ClientError
from transfer.platforms import system

_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")
IN_USE_SECONDS = 2
T = TypeVar("T")


def _retry_while_in_use(action: Callable[[], T]) -> T:
    """Retry on Windows, which cannot replace or delete an open file, or open one being replaced."""
    deadline = time.monotonic() + IN_USE_SECONDS
    while system.IS_WINDOWS and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


def read_bytes(path: Path) -> bytes:
    return _retry_while_in_use(path.read_bytes)


def read(path: Path) -> str | None:
    """Read a file as UTF-8, or return None. Invalid bytes become surrogates, which `write` turns back."""
    try:
        return read_bytes(path).decode(errors="surrogateescape")
    except FileNotFoundError:
        return None


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def is_utf8(text: str) -> bool:
    return not _NOT_UTF8.search(text)


def decode_for_server(name: str, text: str) -> str:
    """Decode text from `read` by its real encoding. The result is only sent, and never written back."""
    if is_utf8(text):
        return text.removeprefix("\ufeff")
    try:
        return encodings.decode(to_bytes(text))
    except Invalid as error:
        raise ClientError(f"{name}: {error.message}") from error


def is_wide_encoding(text: str) -> bool:
    """Return whether the file is UTF-16, UTF-32 or binary, so that adding UTF-8 would corrupt it."""
    return "\0" in text or text.startswith(("\udcff\udcfe", "\udcfe\udcff"))


def require_extendable(name: str | Path, text: str) -> None:
    if is_wide_encoding(text):
        raise ClientError(
            f"{name} is in UTF-16, or is not text, and adding to it would damage it. It is unchanged. "
            "Save it as UTF-8, and try again."
        )


def write(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace a file atomically, following symlinks and keeping its mode."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".soulkeep-{os.getpid()}.tmp")
    # Windows has only a read-only flag, and a temporary file that had it could not be deleted.
    keeps_mode = path.exists() and not system.IS_WINDOWS
    new_mode = 0o600 if private else 0o666
    mode = path.stat().st_mode if keeps_mode else new_mode
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(to_bytes(content) if isinstance(content, str) else content)
            if keeps_mode:
                temporary.chmod(mode & 0o7777)
            file.flush()
            os.fsync(file.fileno())
        _retry_while_in_use(lambda: temporary.replace(path))
    except PermissionError as error:
        # Name the user's file in the error, and not the temporary one.
        raise PermissionError(error.errno, error.strerror, str(path)) from error
    finally:
        delete(temporary)


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform == "win32":
        from soulkeep.client import windows_acl

        windows_acl.restrict_to_user(folder)


def delete(path: Path) -> None:
    _retry_while_in_use(lambda: path.unlink(missing_ok=True))


def remove(path: Path, keep: Path) -> None:
    """Delete a file, and the folders that this leaves empty, up to `keep`."""
    delete(path)
    with suppress(OSError):
        for folder in path.parents:
            if folder == keep or not folder.is_relative_to(keep):
                break
            folder.rmdir()
