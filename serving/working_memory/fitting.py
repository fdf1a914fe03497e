"""Fitting a list into its share of working memory."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from serving.platforms.base import utf16_units

NOTE_CHARS = 400


def fitted(heading: str, entries: Sequence[str], rows: QuerySet[Any], more: str, room: int) -> str:
    """The first entries that fit in `room`, and a line about the rest."""
    if not entries:
        return ""
    total = rows.count()

    def text(shown: int) -> str:
        return heading + "".join(entries[:shown]) + (more.format(total - shown) if total > shown else "")

    return next((text(n) for n in range(len(entries), 0, -1) if utf16_units(text(n)) <= room), text(0))


def day(moment: datetime, zone: ZoneInfo) -> str:
    return moment.astimezone(zone).date().isoformat()
