"""Which self-files an edit to a written file changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textlib.alignment import Change, changes
from transfer.platforms.file_layout import UNREVIEWED_FILE, Span


class Edits(NamedTuple):
    changed: dict[Span, str]
    """Each span that was edited, with its new text."""
    stray: str
    """Text that was added where no self-file stood."""


def attribute(base: str, edited: str, spans: Sequence[Span]) -> Edits:
    if "\r\n" not in base:
        edited = edited.replace("\r\n", "\n")
    if spans and base.startswith(UNREVIEWED_FILE):
        return Edits({spans[0]: re.sub(rf"{re.escape(UNREVIEWED_FILE)}\n{{,2}}", "", edited, count=1)}, "")
    old, new = base.splitlines(keepends=True), edited.splitlines(keepends=True)
    found = changes(old, new)
    # With its frame gone a section was rewritten away, and what stands there now is not an edit of it.
    intact = [span for span in spans if not span.framed or not any(_breaks(change, span) for change in found)]
    within: dict[Span, list[Change]] = {}
    stray = []
    for change in found:
        if span := next((span for span in intact if _touches(change, span)), None):
            within.setdefault(span, []).append(change)
        else:
            stray.append("".join(new[change.new_start : change.new_end]).strip())
    changed = {span: _edited(span, old, new, inside) for span, inside in within.items()}
    return Edits(changed, "\n\n".join(filter(None, stray)))


def _breaks(change: Change, span: Span) -> bool:
    opening = span.start - (3 if span.quoted else 1)
    return any(change.start <= line < change.end for line in (opening, span.end))


def _touches(change: Change, span: Span) -> bool:
    if change.start == change.end:
        return span.start <= change.start <= span.end
    return change.start < span.end and span.start < change.end


def _edited(span: Span, old: list[str], new: list[str], inside: list[Change]) -> str:
    lines: list[str] = []
    position = span.start
    for change in inside:
        lines += old[position : change.start] + new[change.new_start : change.new_end]
        position = change.end
    lines += old[position : span.end]
    return "".join(
        line.removeprefix(">").removeprefix(" ") if span.quoted and line[0] == ">" else line for line in lines
    )
