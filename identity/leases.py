"""Leases, which let one process work on a database row, and another take over if that process dies.

A lease is a column that holds the time at which it expires. Claiming or renewing it is one conditional
UPDATE, so only one of two processes that race for it succeeds, and no lock is held during the work.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils import timezone

Row = TypeVar("Row", bound=Model)


class LeaseLost(Exception):
    """Another process has claimed, rescheduled or deleted the row."""


@dataclass(frozen=True)
class Lease:
    column: str
    null_is_expired: bool = False
    """Whether NULL means that nobody holds the lease. Otherwise NULL means that there is no work to claim."""

    def filter_expired(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        expired = Q((f"{self.column}__lte", timezone.now()))
        return rows.filter(expired | Q((self.column, None)) if self.null_is_expired else expired)

    def has_expired(self, row: Model) -> bool:
        until = getattr(row, self.column)
        return self.null_is_expired if until is None else until <= timezone.now()

    def filter_unchanged(self, row: Row) -> QuerySet[Row]:
        """Match the row only while its lease in the database is the one that this instance has."""
        return type(row)._default_manager.filter(Q((self.column, getattr(row, self.column))), pk=row.pk)

    def hold(self, rows: QuerySet[Row], duration: timedelta, **changes: object) -> datetime | None:
        """Hold the lease for `duration` from now, and return its end, or None if no row matches.

        The caller's filter must match only a row that it may hold, by its state or attempt number.
        """
        until = timezone.now() + duration
        return until if rows.update(**{self.column: until}, **changes) else None

    def claim(self, rows: QuerySet[Row], duration: timedelta, **changes: object) -> bool:
        """Take the lease if it has expired, and return whether the caller got it."""
        return self.hold(self.filter_expired(rows), duration, **changes) is not None

    def renew(self, row: Model, duration: timedelta, **changes: object) -> None:
        """Hold the lease for `duration` from now. Raises LeaseLost if it has changed since `row` was read."""
        until = self.hold(self.filter_unchanged(row), duration, **changes)
        if until is None:
            raise LeaseLost
        setattr(row, self.column, until)
