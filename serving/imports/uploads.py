"""An upload between its preview and its import: one zip for each person, for an hour.

The two requests may reach different processes, so it waits in the `uploads` cache, in parts.
"""

import secrets
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.cache import BaseCache, caches
from django.core.files import File
from redis import RedisError

from identity.actors import Actor
from identity.errors import Conflict, Invalid, NotFound
from identity.limits import MIB
from serving.imports import trees

LIFETIME_SECONDS = 3600
PART_BYTES = 4 * MIB
GONE = "This upload has expired, or is already imported. Upload the files again."


class _Upload(NamedTuple):
    key: str
    parts: list[str]


def keep(actor: Actor, uploaded: Sequence[File]) -> str:
    """Store the files in place of the person's last upload, and return the key to them."""
    actor.require_person()
    trees.check_limits(len(uploaded), sum(file.size for file in uploaded))
    if len({file.name for file in uploaded}) < len(uploaded):
        raise Invalid("Two of these files have the same name. Upload their folder as a zip.")
    sweep()
    forget(actor.user.pk)
    upload = _Upload(secrets.token_hex(16), [])
    with _store() as store, _zipped(uploaded) as archive:
        while part := archive.read(PART_BYTES):
            upload.parts.append(f"upload:{upload.key}:{len(upload.parts)}")
            store.set(upload.parts[-1], part, LIFETIME_SECONDS)
        store.set(_unused(upload.key), True, LIFETIME_SECONDS)
        store.set(_latest(actor.user.pk), tuple(upload), LIFETIME_SECONDS)
    return upload.key


@contextmanager
def _zipped(uploaded: Sequence[File]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile(dir=settings.SOULKEEP_HOME) as copy:
        if len(uploaded) == 1 and trees.is_zip(uploaded[0].name or "", uploaded[0].read(4)):
            copy.writelines(uploaded[0].chunks())
        else:
            with zipfile.ZipFile(copy, "w") as archive:
                for file in uploaded:
                    with archive.open(file.name or "", "w") as member:
                        file.seek(0)
                        shutil.copyfileobj(file, member)
        copy.seek(0)
        yield copy


def read(actor: Actor, key: str) -> trees.Tree:
    sweep()
    with _store() as store, tempfile.TemporaryFile(dir=settings.SOULKEEP_HOME) as copy:
        for name in _find(actor, key).parts:
            if (part := store.get(name)) is None:
                raise NotFound(GONE)
            copy.write(part)
        return trees.from_zip(copy)


def discard(actor: Actor, key: str) -> None:
    with suppress(NotFound):
        _delete(actor.user.pk, _find(actor, key))


def forget(user_id: int) -> None:
    """Delete whatever this person has uploaded."""
    if upload := _of(user_id):
        _delete(user_id, upload)


@contextmanager
def used_up(actor: Actor, key: str) -> Iterator[None]:
    """Let one request import the upload, so that a double click makes one soul. A refusal leaves it there."""
    with _store() as store:
        # Of two that delete one entry, only one is told that it was there.
        if not store.delete(_unused(_find(actor, key).key)):
            raise NotFound(GONE)
    try:
        yield
    except BaseException:
        with _store() as store:
            store.set(_unused(key), True, LIFETIME_SECONDS)
        raise
    # The import is done, and what cannot be deleted now expires.
    with suppress(Conflict):
        discard(actor, key)


def sweep() -> None:
    """Redis expires entries by itself, where a folder would keep them until they are read."""
    for path in Path(settings.SOULKEEP_HOME).glob("uploads/*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - LIFETIME_SECONDS:
                path.unlink()


@contextmanager
def _store() -> Iterator[BaseCache]:
    try:
        yield caches["uploads"]
    except RedisError as error:
        message = "Uploads wait in Redis, which is down or full. Try again later, or use `soulkeep import`."
        raise Conflict(message) from error


def _latest(user_id: int) -> str:
    return f"upload-of:{user_id}"


def _unused(key: str) -> str:
    return f"upload:{key}:unused"


def _of(user_id: int) -> _Upload | None:
    with _store() as store:
        found = store.get(_latest(user_id))
    return _Upload(*found) if found else None


def _find(actor: Actor, key: str) -> _Upload:
    actor.require_person()
    if (upload := _of(actor.user.pk)) is None or upload.key != key:
        raise NotFound(GONE)
    return upload


def _delete(user_id: int, upload: _Upload) -> None:
    with _store() as store:
        store.delete_many([_latest(user_id), _unused(upload.key), *upload.parts])
