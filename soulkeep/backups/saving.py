"""Making a backup."""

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


def new_name(folder: Path, prefix: str) -> Path:
    stem = f"{prefix}-{timezone.now():%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stem}.zip", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}.zip"
    return path


def save(path: Path, *, overwrite: bool = False, of: datetime | None = None) -> archive_format.Manifest:
    """Write the database as it is, even if it has yet to be migrated. `of` dates a rewritten backup."""
    try:
        _require_free(path, overwrite)
        with disk.drafting(path, overwrite=overwrite) as draft, draft.open("w+b") as file:
            with scope.all_owners(), tables.snapshot():
                state = tables.State()
                rows = {name: tables.read(model._base_manager.all()) for name, model in state.kept.items()}
                last_ids = {name: tables.last_id(model) for name, model in state.kept.items()}
                manifest = archive_format.write(file, "soulkeep-backup", state.migrations, rows, last_ids, of)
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
        raise disk.taken(path)
    # A slip of the hand must not cost the database or the secret key.
    if not path.is_file() or (path.stat().st_size and not zipfile.is_zipfile(path)):
        raise Conflict(f"{path} is not a backup, so it is left alone. Choose another name.", code="exists")


def copy_before_upgrade() -> Path | None:
    """Copy a SQLite database that has data. A plain copy, which the earlier release can open."""
    state = tables.State()
    if not state.has_data():
        return None
    # A migration that fails at every start then makes one copy a day, and not one a start.
    mark = digests.of_text(" ".join(state.migrations))[:8]
    path = disk.folder() / f"before-upgrade-{timezone.now():%Y-%m-%d}-{mark}.sqlite3"
    with (
        disk.drafting(path, overwrite=True) as draft,
        connection.wrap_database_errors,
        closing(sqlite3.connect(draft)) as copy,
    ):
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # It is a copy of the pages, with whatever an erasure has left in them.
        if pending.list_jobs("database"):
            copy.execute("VACUUM")
    return path
