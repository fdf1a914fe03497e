"""Word-level differences between two texts, and the merge of two edits of one text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from textlib.alignment import Change, find_changes

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+|[^\S\n]+|.", re.DOTALL)
_CONTEXT_LINES = 3

Kind = Literal["same", "added", "removed", "folded"]


class Piece(NamedTuple):
    kind: Kind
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
    """Compare texts. Without its added pieces the diff is `old`, and without the removed ones `new`."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: list[Piece] = []
    position = 0
    for change in find_changes(old_lines, new_lines):
        pieces += _fold_unchanged(old_lines[position : change.start], first=not pieces, last=False)
        pieces += _diff_words(
            "".join(old_lines[change.start : change.end]),
            "".join(new_lines[change.new_start : change.new_end]),
        )
        position = change.end
    pieces += _fold_unchanged(old_lines[position:], first=not pieces, last=True)
    return Diff(pieces)


def list_new_lines(old: str, new: str) -> list[str]:
    """List the non-blank lines that `new` adds or rewrites."""
    lines = new.splitlines()
    changed = (lines[change.new_start : change.new_end] for change in find_changes(old.splitlines(), lines))
    return [line.strip() for block in changed for line in block if line.strip()]


def _build_piece(kind: Kind, parts: list[str]) -> list[Piece]:
    return [Piece(kind, "".join(parts))] if parts else []


def _fold_unchanged(lines: list[str], *, first: bool, last: bool) -> list[Piece]:
    start = 0 if first else _CONTEXT_LINES
    end = len(lines) - (0 if last else _CONTEXT_LINES)
    if end - start <= _CONTEXT_LINES:
        return _build_piece("same", lines)
    return (
        _build_piece("same", lines[:start])
        + _build_piece("folded", lines[start:end])
        + _build_piece("same", lines[end:])
    )


def _diff_words(old: str, new: str) -> list[Piece]:
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    pieces: list[Piece] = []
    position = 0
    for change in _find_changed_phrases(old_words, new_words):
        pieces += _build_piece("same", old_words[position : change.start])
        pieces += _build_piece("removed", old_words[change.start : change.end])
        pieces += _build_piece("added", new_words[change.new_start : change.new_end])
        position = change.end
    return pieces + _build_piece("same", old_words[position:])


def _find_changed_phrases(old_words: list[str], new_words: list[str]) -> Iterator[Change]:
    """Join changes that only spaces separate, because a rewritten phrase reads better as one change."""
    phrase = None
    for change in find_changes(old_words, new_words):
        if phrase and not "".join(old_words[phrase.end : change.start]).strip(" "):
            change = Change(phrase.start, change.end, phrase.new_start, change.new_end)
        elif phrase:
            yield phrase
        phrase = change
    if phrase:
        yield phrase


class Merge(NamedTuple):
    text: str
    clean: bool


def merge(base: str, ours: str, theirs: str) -> Merge:
    """Apply two edits of `base` together, line by line. In a conflict, `ours` wins."""
    if ours in (base, theirs):
        return Merge(theirs, clean=True)
    if theirs == base:
        return Merge(ours, clean=True)
    lines = _split_ended_lines(base)
    kept = _find_edits(lines, ours)
    clean = True
    starts = [edit.start for edit in kept]
    added = []
    for edit in _find_edits(lines, theirs):
        index = bisect_left(starts, edit.start)
        conflicts = [other for other in kept[max(index - 1, 0) : index + 1] if other.overlaps(edit)]
        if not conflicts:
            added.append(edit)
        elif conflicts != [edit]:
            clean = False
    merged: list[str] = []
    position = 0
    for start, end, text in sorted(kept + added):
        merged += [*lines[position:start], text]
        position = end
    text = "".join([*merged, *lines[position:]])
    return Merge(text if ours.endswith("\n") or theirs.endswith("\n") else text.removesuffix("\n"), clean)


def merge_additions(base: str, ours: str, theirs: str) -> Merge:
    """Merge like `merge`, except that inserted lines conflict only inside a replaced passage."""
    plain = merge(base, ours, theirs)
    if plain.clean:
        return plain
    lines = _split_ended_lines(base)
    inserted: dict[int, str] = {}
    replaced: set[_Edit] = set()
    for edit in _find_edits(lines, ours) + _find_edits(lines, theirs):
        if edit.start < edit.end:
            replaced.add(edit)
        else:
            follows_text = edit.start > 0 and bool(lines[edit.start - 1].strip())
            inserted[edit.start] = _join_insertions(inserted.get(edit.start, ""), edit.text, follows_text)
    merged: list[str] = []
    position = 0
    for start, end, text in sorted([*replaced, *(_Edit(at, at, text) for at, text in inserted.items())]):
        if start < position:
            return plain
        merged += [*lines[position:start], text]
        position = end
    return Merge("".join([*merged, *lines[position:]]), clean=True)


def _join_insertions(first: str, second: str, follows_text: bool) -> str:
    if f"\n{second}" in f"\n{first}":
        return first
    if f"\n{first}" in f"\n{second}":
        return second
    lines = first.splitlines(keepends=True)
    place = len(lines)
    if follows_text and all(line.strip() for line in second.splitlines()):
        # `second` continues the list or paragraph above, so it goes before any new paragraph or heading.
        place = next((number for number, line in enumerate(lines) if not line.strip()), place)
    return "".join([*lines[:place], second, *lines[place:]])


class _Edit(NamedTuple):
    start: int
    end: int
    text: str

    def overlaps(self, other: "_Edit") -> bool:
        return self.start == other.start or (self.start < other.end and other.start < self.end)


def _find_edits(base: list[str], edited: str) -> list[_Edit]:
    lines = _split_ended_lines(edited)
    return [_Edit(c.start, c.end, "".join(lines[c.new_start : c.new_end])) for c in find_changes(base, lines)]


def _split_ended_lines(text: str) -> list[str]:
    """Split into lines, ending the last one, so that appending does not count as changing that line."""
    return (text if text.endswith("\n") or not text else f"{text}\n").splitlines(keepends=True)
