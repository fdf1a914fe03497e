"""Fitting a list into its share of working memory."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from serving.bootstrap import sections
from textlib.length import utf16_units

NOTE_CHARS = 400


def fitted(heading: str, entries: Sequence[str], rows: QuerySet[Any], more: str, room: int) -> str:
    """The first entries that fit in `room`, and a line about the rest."""
    if not entries:
        return ""
    total = rows.count()

    def text(shown: int) -> str:
        return heading + "".join(entries[:shown]) + (more.format(total - shown) if total > shown else "")

    return next((text(n) for n in range(len(entries), 0, -1) if utf16_units(text(n)) <= room), text(0))


def excerpt(note: str, room: int, source: str) -> str:
    """`note`, quoted; if that is over `room`, its start and the source that has the rest."""
    note = note.strip()
    if utf16_units(whole := f"{sections.quoted(note)}\n") <= room:
        return whole

    def start(chars: int) -> str:
        rest = f"Cut here: {source} has the other {len(note) - chars:,} characters."
        return f"{sections.quoted(note[:chars])}\n\n{rest}\n"

    return start(
        max(bisect_right(range(len(note)), room, key=lambda chars: utf16_units(start(chars))) - 1, 0)
    )
