"""Truncate a list or a note to its share of working memory."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from serving.bootstrap import sections
from textlib.length import count_utf16_units

NOTE_CHARS = 400


def fit_list(heading: str, entries: Sequence[str], rows: QuerySet[Any], more: str, room: int) -> str:
    """Format the first entries that fit in `room`. `more` is a format string that counts the rest."""
    if not entries:
        return ""
    total = rows.count()

    def format_list(shown: int) -> str:
        return heading + "".join(entries[:shown]) + (more.format(total - shown) if total > shown else "")

    for shown in range(len(entries), 0, -1):
        text = format_list(shown)
        if count_utf16_units(text) <= room:
            return text
    return format_list(0)


def fit_note(note: str, room: int, source: str) -> str:
    """Quote `note`. If it exceeds `room`, quote its start and name the `source` that has the rest."""
    note = note.strip()
    whole = f"{sections.quote_lines(note)}\n"
    if count_utf16_units(whole) <= room:
        return whole

    def truncate(chars: int) -> str:
        rest = f"Cut here: {source} has the other {len(note) - chars:,} characters."
        return f"{sections.quote_lines(note[:chars])}\n\n{rest}\n"

    first_too_long = bisect_right(
        range(len(note)), room, key=lambda chars: count_utf16_units(truncate(chars))
    )
    return truncate(max(first_too_long - 1, 0))
