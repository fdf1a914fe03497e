"""Work out which self-files were changed by an edit to a platform's file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textlib.alignment import Change, find_changes
from transfer.platforms.file_layout import UNREVIEWED_FILE, Span


class Edits(NamedTuple):
    changed: dict[Span, str]
    """Each span that was edited, with its new text."""
    stray: str
    """Text that was added outside every self-file's span."""


def split_by_span(base: str, edited: str, spans: Sequence[Span]) -> Edits:
    if "\r\n" not in base:
        edited = edited.replace("\r\n", "\n")
    if spans and base.startswith(UNREVIEWED_FILE):
        unlabelled = re.sub(rf"{re.escape(UNREVIEWED_FILE)}\n{{,2}}", "", edited, count=1)
        return Edits({spans[0]: unlabelled}, "")
    old, new = base.splitlines(keepends=True), edited.splitlines(keepends=True)
    found = find_changes(old, new)
    # A section whose tags were changed or removed is gone, and the new text is not an edit of its file.
    intact = [
        span for span in spans if not span.framed or not any(_changes_tags(change, span) for change in found)
    ]
    within: dict[Span, list[Change]] = {}
    stray = []
    for change in found:
        if span := next((span for span in intact if _overlaps(change, span)), None):
            within.setdefault(span, []).append(change)
        else:
            stray.append("".join(new[change.new_start : change.new_end]).strip())
    changed = {span: _apply_changes(span, old, new, inside) for span, inside in within.items()}
    return Edits(changed, "\n\n".join(filter(None, stray)))


def _changes_tags(change: Change, span: Span) -> bool:
    opening = span.start - (3 if span.quoted else 1)
    return any(change.start <= line < change.end for line in (opening, span.end))


def _overlaps(change: Change, span: Span) -> bool:
    if change.start == change.end:
        return span.start <= change.start <= span.end
    return change.start < span.end and span.start < change.end


def _apply_changes(span: Span, old: list[str], new: list[str], inside: list[Change]) -> str:
    lines: list[str] = []
    position = span.start
    for change in inside:
        lines += old[position : change.start] + new[change.new_start : change.new_end]
        position = change.end
    lines += old[position : span.end]
    return "".join(
        line.removeprefix(">").removeprefix(" ") if span.quoted and line[0] == ">" else line for line in lines
    )
