"""Where backups are put, and how they get there whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from identity.errors import Conflict

DRAFTS = ".soulkeep-*.partial"


def folder() -> Path:
    """Of the backups that Soulkeep makes by itself."""
    path = Path(settings.SOULKEEP_HOME) / "backups"
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def list_automatic() -> list[Path]:
    return sorted(path for kind in ("before-*.sqlite3", "before-*.zip") for path in folder().glob(kind))


@contextmanager
def workroom() -> Iterator[Path]:
    """An empty private folder, for one process at a time. What a killed one left there goes first."""
    path = Path(settings.SOULKEEP_HOME) / "workroom"
    with FileLock(path.with_suffix(".lock")):
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(mode=0o700)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def taken(path: Path) -> Conflict:
    return Conflict(f"{path} exists. Choose another name, or replace it with --overwrite.", code="exists")


@contextmanager
def drafting(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Give a private file to fill, which takes the name `path` only once it is whole and on the disk."""
    prefix, suffix = DRAFTS.split("*")
    descriptor, name = tempfile.mkstemp(suffix, prefix, path.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        _sync(draft)
        if overwrite:
            draft.replace(path)
        else:
            _name_if_free(draft, path)
        _sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _name_if_free(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError as error:
        # Memory sticks and some shares have no links.
        if os.path.lexists(path):
            raise taken(path) from error
        draft.rename(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
