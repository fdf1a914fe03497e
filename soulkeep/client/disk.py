"""Reading and writing the user's files, so that a crash leaves each one whole."""

import os
from contextlib import suppress
from pathlib import Path

from identity import encodings
from identity.errors import Invalid
from soulkeep.client.http import ClientError


def read(path: Path) -> str | None:
    try:
        return encodings.decode(path.read_bytes())
    except FileNotFoundError:
        return None
    except Invalid as error:
        raise ClientError(f"{path}: {error.message}") from error


def write(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace a file, through any link to it, and keep its mode."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".soulkeep-{os.getpid()}.tmp")
    mode = path.stat().st_mode if path.exists() else 0o600 if private else 0o666
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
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
