"""Locate the backup folders, and write backup files atomically."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from identity.errors import Conflict

PARTIAL_FILES = ".soulkeep-*.partial"


def get_folder() -> Path:
    """Return the folder of the automatic backups, creating it if needed."""
    path = Path(settings.SOULKEEP_HOME) / "backups"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def list_automatic() -> list[Path]:
    return sorted(path for kind in ("before-*.sqlite3", "before-*.zip") for path in get_folder().glob(kind))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Lock and yield an empty private folder. Files that a killed process left there are deleted first."""
    path = Path(settings.SOULKEEP_HOME) / "workroom"
    with FileLock(path.with_suffix(".lock")):
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(mode=0o700)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def build_exists_error(path: Path) -> Conflict:
    return Conflict(f"{path} exists. Choose another name, or replace it with --overwrite.", code="exists")


@contextmanager
def atomic_write(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a private temporary file, and move it to `path` once it is complete and synced to disk."""
    prefix, suffix = PARTIAL_FILES.split("*")
    descriptor, name = tempfile.mkstemp(suffix, prefix, path.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        _sync(draft)
        if overwrite:
            draft.replace(path)
        else:
            _move_without_overwrite(draft, path)
        _sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _move_without_overwrite(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError as error:
        # USB drives and some network shares do not support hard links.
        if os.path.lexists(path):
            raise build_exists_error(path) from error
        draft.rename(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
