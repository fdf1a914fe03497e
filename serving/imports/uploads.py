"""An upload between its preview and its import: one private zip in the data folder, for an hour."""

import re
import secrets
import shutil
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File

from identity.actors import Actor
from identity.errors import Invalid, NotFound
from serving.imports import trees

LIFETIME_SECONDS = 3600
GONE = "This upload has expired, or is already imported. Upload the files again."


def keep(actor: Actor, uploaded: Sequence[File]) -> str:
    """Store the files in place of the person's last upload, and return the key to them."""
    actor.require_person()
    trees.check_limits(len(uploaded), sum(file.size for file in uploaded))
    names = [file.name or "" for file in uploaded]
    if len(set(names)) < len(names):
        raise Invalid("Two of these files have the same name. Upload their folder as a zip.")
    sweep()
    for earlier in _folder().glob(f"{actor.user.pk}-*.zip"):
        earlier.unlink(missing_ok=True)
    key = secrets.token_hex(16)
    path = _path(actor, key)
    path.touch(mode=0o600)
    if len(uploaded) == 1 and trees.is_zip(names[0], uploaded[0].read(4)):
        with path.open("wb") as copy:
            copy.writelines(uploaded[0].chunks())
        return key
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in zip(names, uploaded, strict=True):
            with archive.open(name, "w") as member:
                file.seek(0)
                shutil.copyfileobj(file, member)
    return key


def read(actor: Actor, key: str) -> trees.Tree:
    sweep()
    if not (path := _path(actor, key)).exists():
        raise NotFound(GONE)
    return trees.read(path)


def discard(actor: Actor, key: str) -> None:
    _path(actor, key).unlink(missing_ok=True)


@contextmanager
def used_up(actor: Actor, key: str) -> Iterator[None]:
    """Let one request import the upload, so that a double click makes one soul. A refusal leaves it there."""
    path = _path(actor, key)
    try:
        claimed = path.rename(path.with_suffix(".claimed"))
    except FileNotFoundError as error:
        raise NotFound(GONE) from error
    try:
        yield
    except BaseException:
        claimed.rename(path)
        raise
    claimed.unlink(missing_ok=True)


def sweep() -> None:
    for path in _folder().iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - LIFETIME_SECONDS:
                path.unlink()


def _folder() -> Path:
    folder = Path(settings.SOULKEEP_HOME) / "uploads"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _path(actor: Actor, key: str) -> Path:
    actor.require_person()
    if not re.fullmatch("[0-9a-f]{32}", key):
        raise NotFound(GONE)
    return _folder() / f"{actor.user.pk}-{key}.zip"
