"""Reading and writing the user's files, so that a crash leaves each one whole."""

import os
import re
from contextlib import suppress
from pathlib import Path

from identity import encodings
from identity.errors import Invalid
from soulkeep.client.http import ClientError

_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


def read(path: Path) -> str | None:
    """The file as UTF-8. Bytes that are not stay in the text as surrogates, which `write` turns back."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return None


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def is_utf8(text: str) -> bool:
    return not _NOT_UTF8.search(text)


def readable(name: str, text: str) -> str:
    """What a person sees in text that came from `read`. It is for the server, and never written back."""
    if is_utf8(text):
        return text.removeprefix("\ufeff")
    try:
        return encodings.decode(to_bytes(text))
    except Invalid as error:
        raise ClientError(f"{name}: {error.message}") from error


def is_wide(text: str) -> bool:
    """Whether the file is UTF-16, UTF-32 or no text, so that no UTF-8 can stand beside its bytes."""
    return "\0" in text or text.startswith(("\udcff\udcfe", "\udcfe\udcff"))


def require_extendable(name: str | Path, text: str) -> None:
    if is_wide(text):
        raise ClientError(
            f"{name} is in UTF-16, or is not text, and adding to it would damage it. It is unchanged. "
            "Save it as UTF-8, and try again."
        )


def write(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace a file, through any link to it, and keep its mode."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".soulkeep-{os.getpid()}.tmp")
    mode = path.stat().st_mode if path.exists() else 0o600 if private else 0o666
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(to_bytes(content) if isinstance(content, str) else content)
            if path.exists():
                os.fchmod(file.fileno(), mode & 0o7777)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path, keep: Path) -> None:
    """Delete a file, and the folders that this leaves empty, up to `keep`."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.parents:
            if folder == keep or not folder.is_relative_to(keep):
                break
            folder.rmdir()
