"""Leaving no bytes of erased rows in SQLite's file."""

from django.db import OperationalError, connection, transaction

from identity.errors import Refusal


class TracesRemain(Refusal):
    """The rows are gone, but the database's file may still hold their bytes."""


def leave_no_bytes() -> None:
    if connection.vendor == "sqlite":
        _run("PRAGMA secure_delete = ON")
        transaction.on_commit(_rewrite_file)


def _rewrite_file() -> None:
    """`secure_delete` clears the row, but not copies that earlier updates and page splits left behind."""
    try:
        _run("VACUUM")
        busy, *_ = _run("PRAGMA wal_checkpoint(TRUNCATE)")[0]
    except OperationalError:
        busy = True
    if busy:
        raise TracesRemain(
            "It is erased, but the database was too busy or the disk too full to rewrite its file, "
            "which may still hold traces. The next erasure that succeeds clears them."
        )


def _run(statement: str) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
