"""Track the clean-up jobs that follow an erasure, as one small file each in the data folder.

They are not rows, since a backup job holds the erased words, which must not return to the database. A job is
written inside the erasure's transaction, so a crash cannot leave an erasure without its job.
"""

import os
import time
import uuid
from pathlib import Path
from typing import Literal

from django.conf import settings

from identity.errors import Conflict

Kind = Literal["database", "words", "account"]
"""`database` rewrites SQLite's file. `words` and `account` remove those from the automatic backups."""

RETRY_SECONDS = 600


def get_folder() -> Path:
    return Path(settings.SOULKEEP_HOME) / "erasures"


def add(kind: Kind, owner_id: int, content: str = "") -> None:
    path = get_folder() / f"{owner_id}-{uuid.uuid4().hex}.{kind}"
    try:
        get_folder().mkdir(mode=0o700, exist_ok=True)
        with path.open("x", encoding="ascii") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        descriptor = os.open(get_folder(), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Conflict(
            f"The server cannot write to its data folder: {error.strerror}. Nothing was changed.",
            code="cannot_write",
        ) from error


def list_jobs(*kinds: Kind, owner_id: int | None = None) -> list[Path]:
    owner = "*" if owner_id is None else owner_id
    return [path for kind in kinds for path in sorted(get_folder().glob(f"{owner}-*.{kind}"))]


def finish(job: Path) -> None:
    # Delete the job last, or a crash would leave its failure on the page for ever.
    get_failure_file(job).unlink(missing_ok=True)
    job.unlink(missing_ok=True)


def get_failure_file(job: Path) -> Path:
    """Return the path of the file that marks a job as failed. Its mtime is that of the last attempt."""
    return job.with_suffix(".failed")


def has_failed(jobs: list[Path]) -> bool:
    return any(get_failure_file(job).exists() for job in jobs)


def is_due(job: Path) -> bool:
    """Whether to run a job now. A rewrite is expensive, so a failed one waits for `RETRY_SECONDS`."""
    return measure_age(get_failure_file(job)) >= RETRY_SECONDS


def measure_age(path: Path) -> float:
    """Return the seconds since a file was written, or infinity if it does not exist."""
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


def describe(owner_id: int) -> str:
    """Tell an owner which of their clean-up jobs are unfinished. Return "" if there are none."""
    database = list_jobs("database", owner_id=owner_id)
    backups = list_jobs("words", "account", owner_id=owner_id)
    sentences = []
    if has_failed(backups):
        sentences.append("An automatic backup could not be rewritten, and may still hold it. Tell an admin.")
    elif backups:
        sentences.append("The automatic backups are being rewritten without it.")
    if has_failed(database):
        sentences.append("The database’s file could not be rewritten, and may hold traces. Tell an admin.")
    elif database:
        sentences.append("Any traces in the database’s file go within about an hour.")
    return " ".join(sentences)
