"""Keep an upload between its preview and its import: one zip for each user, for an hour."""

import secrets
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from django.core.files import File
from django.db import transaction

from identity.actors import Actor
from identity.errors import Invalid, NotFound
from memory.forgetting.removal import Removal
from memory.models import HistoryImport
from transfer.importers import archive_reader, storage
from transfer.importers.storage import Kind

EXPIRED_MESSAGE = "This upload has expired, or is already imported. Upload the files again."


def store(actor: Actor, uploaded: Sequence[File]) -> str:
    """Store the files in place of the user's last upload, and return the new upload's key."""
    actor.require_person()
    archive_reader.check_limits(len(uploaded), sum(file.size for file in uploaded))
    if len({file.name for file in uploaded}) < len(uploaded):
        raise Invalid("Two of these files have the same name. Upload their folder as a zip.")
    storage.sweep()
    _delete_uploads(actor.user.pk)
    key = secrets.token_hex(16)
    with storage.create(actor.user.pk, key, Kind.UPLOAD) as copy:
        if len(uploaded) == 1 and archive_reader.is_zip(uploaded[0].name or "", uploaded[0].read(4)):
            copy.writelines(uploaded[0].chunks())
        else:
            with zipfile.ZipFile(copy, "w") as archive:
                for file in uploaded:
                    with archive.open(file.name or "", "w") as member:
                        file.seek(0)
                        shutil.copyfileobj(file, member)
    return key


def read(actor: Actor, key: str) -> archive_reader.Tree:
    storage.sweep()
    try:
        return archive_reader.open_zip(_locate(actor, key))
    except FileNotFoundError as error:
        raise NotFound(EXPIRED_MESSAGE) from error


def discard(actor: Actor, key: str) -> None:
    with suppress(NotFound):
        _locate(actor, key).unlink(missing_ok=True)


def delete_all(user_id: int) -> None:
    """Delete all of a user's temporary import files."""
    storage.delete_all(user_id, *Kind)


def clear_after_erasure(removed: Removal) -> None:
    """Delete the owner's uploads, which may hold the erased words."""
    if removed.erases:
        owner_id = removed.soul.owner_id
        transaction.on_commit(partial(_delete_uploads, owner_id))
        for row in HistoryImport.objects.filter(owner_id=owner_id, state=HistoryImport.State.PREVIEW):
            transaction.on_commit(
                partial(storage.delete, storage.locate(owner_id, row.key.hex, Kind.HISTORY))
            )
            row.delete()


@contextmanager
def claim(actor: Actor, key: str) -> Iterator[None]:
    """Let only one request import the upload, so that a double click makes one soul.

    The upload is deleted if the block succeeds, and released if it fails.
    """
    unclaimed, claimed = _locate(actor, key), _locate(actor, key, Kind.CLAIMED)
    try:
        unclaimed.rename(claimed)
    except FileNotFoundError as error:
        raise NotFound(EXPIRED_MESSAGE) from error
    try:
        yield
    except BaseException:
        with suppress(FileNotFoundError):
            claimed.rename(unclaimed)
        raise
    claimed.unlink(missing_ok=True)


def _delete_uploads(user_id: int) -> None:
    storage.delete_all(user_id, Kind.UPLOAD, Kind.CLAIMED)


def _locate(actor: Actor, key: str, kind: Kind = Kind.UPLOAD) -> Path:
    actor.require_person()
    try:
        return storage.locate(actor.user.pk, key, kind)
    except NotFound as error:
        raise NotFound(EXPIRED_MESSAGE) from error
