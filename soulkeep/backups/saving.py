"""Write a backup of the database."""

import os
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from django.db import DatabaseError, connection
from django.utils import timezone

from identity import scope
from identity.errors import Conflict, Refusal, describe_cause
from memory.forgetting import pending
from soulkeep.backups import archive_format, disk, tables
from textlib import digests


def choose_path(folder: Path, prefix: str) -> Path:
    stem = f"{prefix}-{timezone.now():%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stem}.zip", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}.zip"
    return path


def save(
    path: Path, *, overwrite: bool = False, created_at: datetime | None = None
) -> archive_format.Manifest:
    """Back up the database, even if migrations are pending. A rewritten backup passes its `created_at`."""
    try:
        _require_free(path, overwrite)
        with disk.atomic_write(path, overwrite=overwrite) as draft, draft.open("w+b") as file:
            with scope.all_owners(), tables.snapshot():
                state = tables.State()
                rows = {
                    name: tables.read(model._base_manager.all()) for name, model in state.backed_up.items()
                }
                last_ids = {name: tables.get_last_id(model) for name, model in state.backed_up.items()}
                manifest = archive_format.write(
                    file, "soulkeep-backup", state.migrations, rows, last_ids, created_at
                )
            archive_format.Archive(file).verify()
    except OSError as error:
        raise Refusal(
            f"Cannot write {path}: {error.strerror}. No backup was made.", code="cannot_write"
        ) from error
    except DatabaseError as error:
        message = f"Cannot read the database: {describe_cause(error)}. No backup was made."
        raise Refusal(message, code="cannot_read") from error
    return manifest


def _require_free(path: Path, overwrite: bool) -> None:
    if not os.path.lexists(path):
        return
    if not overwrite:
        raise disk.build_exists_error(path)
    # A mistyped path must not overwrite the database or the secret key.
    if not path.is_file() or (path.stat().st_size and not zipfile.is_zipfile(path)):
        raise Conflict(f"{path} is not a backup, so it is left alone. Choose another name.", code="exists")


def copy_before_upgrade() -> Path | None:
    """Copy the SQLite database, if it has data, to a plain file that the earlier release can open."""
    state = tables.State()
    if not state.has_data():
        return None
    # Name the copy by day and migrations, so that a failing upgrade does not add a copy at every start.
    digest = digests.hash_text(" ".join(state.migrations))[:8]
    path = disk.get_folder() / f"before-upgrade-{timezone.now():%Y-%m-%d}-{digest}.sqlite3"
    with (
        disk.atomic_write(path, overwrite=True) as draft,
        connection.wrap_database_errors,
        closing(sqlite3.connect(draft)) as copy,
    ):
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # The copied pages may still hold erased text.
        if pending.list_jobs("database"):
            copy.execute("VACUUM")
    return path
