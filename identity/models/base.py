"""The base model and manager that limit queries to the current owner's rows."""

from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone

from identity import scope

Row = TypeVar("Row", bound=models.Model)


class ScopedManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        owner = scope.get_current()
        rows = super().get_queryset()
        return rows if owner == scope.ALL else rows.filter(owner_id=owner)


class Owned(models.Model):
    """A row of one owner's data, visible only in that owner's scope."""

    # No index: every query names the owner, and SQLite would prefer that index to a narrower one.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", editable=False, db_index=False
    )
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)

    objects: ClassVar[ScopedManager[Self]] = ScopedManager()

    class Meta:
        abstract = True
