"""Rewrite the database file and the backups after erasures. This is slow, so the worker batches it."""

import logging
from pathlib import Path

from filelock import FileLock

from identity.errors import describe_cause
from memory.forgetting import pending, traces
from soulkeep.backups import disk, erasure, jobs
from soulkeep.backups.account_data import backups
from soulkeep.backups.account_data.backups import ErasedAccount
from soulkeep.backups.erasure import ErasedWords

logger = logging.getLogger(__name__)

ABANDONED_SECONDS = 3600
"""An erasure that has not committed after this time is taken to be rolled back."""


def is_due() -> bool:
    return _are_backups_due() or traces.is_rewrite_due()


def run_due() -> None:
    # Without the lock, a second worker would repeat the rewrite that the first is doing.
    with FileLock(pending.get_folder().with_suffix(".lock")):
        if traces.is_rewrite_due():
            traces.rewrite_file()
        if _are_backups_due():
            rewrite_backups()


def _are_backups_due() -> bool:
    return any(map(pending.is_due, pending.list_jobs("words", "account")))


def rewrite_backups() -> list[str]:
    """Do every pending job. Return the names of the backups that failed, whose jobs stay pending."""
    failed = []
    with disk.scratch_folder() as scratch:
        committed = _read_committed()
        for draft in disk.get_folder().glob(disk.PARTIAL_FILES) if committed else ():
            draft.unlink(missing_ok=True)
        for path in disk.list_automatic():
            erasures = [erased for names, erased in committed.values() if path.name in names]
            try:
                _rewrite(path, erasures, scratch)
            except Exception as error:
                # An error in one backup must not stop the others from being rewritten.
                logger.warning(
                    "The backup %s may still hold what was erased, since it could not be rewritten: %s."
                    " Mend the cause, or delete it.",
                    path.name,
                    describe_cause(error),
                )
                failed.append(path.name)
        for job, (names, _) in committed.items():
            if set(names).isdisjoint(failed):
                pending.finish(job)
            else:
                pending.get_failure_file(job).touch()
    return failed


def _rewrite(path: Path, erasures: list[ErasedWords | ErasedAccount], scratch: Path) -> None:
    words = [each for each in erasures if isinstance(each, ErasedWords)]
    accounts = [each for each in erasures if isinstance(each, ErasedAccount)]
    if words:
        erasure.rewrite(path, words)
    if accounts:
        backups.rewrite(path, accounts, scratch)


def _read_committed() -> dict[Path, tuple[list[str], ErasedWords | ErasedAccount]]:
    """Map the job file of each committed erasure to the names of its backups and the data to remove."""
    committed: dict[Path, tuple[list[str], ErasedWords | ErasedAccount]] = {}
    for path in pending.list_jobs("words", "account"):
        job = jobs.read(path)
        is_old = pending.measure_age(path) > ABANDONED_SECONDS
        if job is None:
            if is_old:
                _report_unreadable(path)
            continue
        erased = ErasedWords(**job.erased) if path.suffix == ".words" else ErasedAccount(**job.erased)
        if erased.is_committed():
            committed[path] = job.backups, erased
        elif is_old:
            pending.finish(path)
    return committed


def _report_unreadable(job: Path) -> None:
    # An empty job file is from a crash or a full disk, before its erasure could commit.
    if not job.stat().st_size or not disk.list_automatic():
        pending.finish(job)
        return
    logger.warning(
        "The automatic backups may still hold what was erased, since %s cannot be decrypted."
        " Put back the earlier secret key, or delete those backups.",
        job.name,
    )
    pending.get_failure_file(job).touch()
