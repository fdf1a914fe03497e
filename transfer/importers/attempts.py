"""One process's attempt at an import, in short transactions so that other writers are not blocked."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.db import DatabaseError, connection
from django.db.models import QuerySet

from identity.errors import Conflict
from identity.leases import Lease
from identity.models import Soul
from identity.transactions import lock_soul
from memory.models import HistoryImport
from serving.models import Import

LEASE = Lease("held_until")
LEASE_TIME = timedelta(seconds=60)
BATCH_ROWS = 100
MAX_PAUSE_SECONDS = 1.0

Item = TypeVar("Item")
Row = TypeVar("Row", Import, HistoryImport)


class TakenOver(Conflict):
    def __init__(self) -> None:
        super().__init__("This import stalled, and counts as interrupted. The import page says how it ends.")


class Attempt(Generic[Row]):
    def __init__(self, row: Row, soul: Soul) -> None:
        self.row: Row = row
        self.soul = soul
        self._next_step_at = 0.0

    @contextmanager
    def step(self) -> Iterator[None]:
        """Run one transaction, and renew the lease. Raises TakenOver if another attempt has the import.

        SQLite does not queue writers: each polls, at intervals no longer than it has waited so far. So the
        write lock is left free for as long as the last step took, which gives every blocked writer a try.
        """
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(self._next_step_at - time.monotonic(), 0))
        started = time.monotonic()
        with lock_soul(self.soul, even_if_archived=self.row.state == self.row.State.UNDOING):
            self.renew_lease()
            yield
        ended = time.monotonic()
        self._next_step_at = ended + min(ended - started, MAX_PAUSE_SECONDS)

    def renew_lease(self) -> None:
        until = LEASE.hold(self._filter_same_attempt(), LEASE_TIME)
        if until is None:
            raise TakenOver
        self.row.held_until = until

    def update(self, **values: object) -> None:
        if not self._filter_same_attempt().update(**values):
            raise TakenOver
        for name, value in values.items():
            setattr(self.row, name, value)

    def delete(self) -> None:
        self._filter_same_attempt().delete()

    def release(self) -> None:
        """Let the next sweep take over. If the database is down, the lease expires by itself."""
        with suppress(DatabaseError):
            LEASE.hold(self._filter_same_attempt(), timedelta(0))

    def _filter_same_attempt(self) -> QuerySet[Any]:
        row = self.row
        return type(row).objects.filter(pk=row.pk, attempt=row.attempt, state__in=row.OPEN)


def split_batches(
    items: Iterable[Item], size: Callable[[Item], int] = lambda item: 0, max_size: int = 1
) -> Iterator[list[Item]]:
    """Yield batches that end at `BATCH_ROWS` items, or with the item that brings them to `max_size`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if len(batch) >= BATCH_ROWS or total >= max_size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
