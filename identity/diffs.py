"""Word-level differences between two texts, and the merge of two edits of one text."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal, NamedTuple

from identity.alignment import changes

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+|[^\S\n]+|.", re.DOTALL)
_CONTEXT_LINES = 3


class Piece(NamedTuple):
    kind: Literal["same", "added", "removed", "folded"]
    text: str

    @property
    def line_count(self) -> int:
        return self.text.count("\n")


@dataclass(frozen=True)
class Diff:
    pieces: list[Piece]

    @property
    def added(self) -> int:
        return sum(len(piece.text) for piece in self.pieces if piece.kind == "added")

    @property
    def removed(self) -> int:
        return sum(len(piece.text) for piece in self.pieces if piece.kind == "removed")


def diff(old: str, new: str) -> Diff:
    """Pieces that spell `old` without the added ones, and `new` without the removed ones."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: list[Piece] = []
    position = 0
    for change in changes(old_lines, new_lines):
        pieces += _unchanged(old_lines[position : change.start], first=not pieces, last=False)
        pieces += _by_word(
            "".join(old_lines[change.start : change.end]),
            "".join(new_lines[change.new_start : change.new_end]),
        )
        position = change.end
    pieces += _unchanged(old_lines[position:], first=not pieces, last=True)
    return Diff([piece for piece in pieces if piece.text])


def _unchanged(lines: list[str], *, first: bool, last: bool) -> list[Piece]:
    start = 0 if first else _CONTEXT_LINES
    end = len(lines) - (0 if last else _CONTEXT_LINES)
    if end - start <= _CONTEXT_LINES:
        return [Piece("same", "".join(lines))]
    return [
        Piece("same", "".join(lines[:start])),
        Piece("folded", "".join(lines[start:end])),
        Piece("same", "".join(lines[end:])),
    ]


def _by_word(old: str, new: str) -> list[Piece]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    pieces: list[Piece] = []
    position = 0
    for change in changes(old_words, new_words):
        same = "".join(old_words[position : change.start])
        removed = "".join(old_words[change.start : change.end])
        added = "".join(new_words[change.new_start : change.new_end])
        if pieces and not same.strip(" "):
            # A rewritten phrase reads better as one change than as words that share their spaces.
            added, removed = pieces.pop().text + same + added, pieces.pop().text + same + removed
        else:
            pieces.append(Piece("same", same))
        pieces += [Piece("removed", removed), Piece("added", added)]
        position = change.end
    return [*pieces, Piece("same", "".join(old_words[position:]))]


class Merge(NamedTuple):
    text: str
    clean: bool


def merge(base: str, ours: str, theirs: str) -> Merge:
    """Apply two edits of `base` together, line by line. Where both change one place, ours stands."""
    if ours in (base, theirs):
        return Merge(theirs, clean=True)
    if theirs == base:
        return Merge(ours, clean=True)
    lines = _closed_lines(base)
    kept = _edits(lines, ours)
    clean = True
    starts = [edit.start for edit in kept]
    added = []
    for edit in _edits(lines, theirs):
        index = bisect_left(starts, edit.start)
        rivals = [rival for rival in kept[max(index - 1, 0) : index + 1] if rival.meets(edit)]
        if not rivals:
            added.append(edit)
        elif rivals != [edit]:
            clean = False
    merged: list[str] = []
    position = 0
    for start, end, text in sorted(kept + added):
        merged += [*lines[position:start], text]
        position = end
    text = "".join([*merged, *lines[position:]])
    return Merge(text if ours.endswith("\n") or theirs.endswith("\n") else text.removesuffix("\n"), clean)


class _Edit(NamedTuple):
    start: int
    end: int
    text: str

    def meets(self, other: "_Edit") -> bool:
        return self.start == other.start or (self.start < other.end and other.start < self.end)


def _edits(base: list[str], edited: str) -> list[_Edit]:
    lines = _closed_lines(edited)
    return [_Edit(c.start, c.end, "".join(lines[c.new_start : c.new_end])) for c in changes(base, lines)]


def _closed_lines(text: str) -> list[str]:
    """With the last line ended, adding after it does not count as changing it."""
    return (text if text.endswith("\n") or not text else f"{text}\n").splitlines(keepends=True)
