"""Three-way merge of a person's edit with what was saved meanwhile. In a conflict, the edit wins."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from itertools import chain, pairwise, zip_longest
from typing import TypeVar

from rapidfuzz import fuzz

from identity.files import goals_file, roles
from identity.files.goals_file import GoalEntry, Status
from textlib import diffs, sentences
from textlib.alignment import find_changes
from textlib.diffs import Merge

Value = TypeVar("Value")

_MIN_TITLE_SIMILARITY = 60


def merge_file(path: str, base: str, edited: str, saved: str) -> Merge:
    merge = merge_goals if roles.get_role(path) is roles.GOALS else merge_text
    return merge(base, edited, saved)


def merge_value(base: Value, edited: Value, saved: Value) -> tuple[Value, bool]:
    """Return the value to keep, and whether there was no conflict."""
    return (saved, True) if edited == base else (edited, saved in (base, edited))


def merge_text(base: str, edited: str, saved: str) -> Merge:
    """Merge by line, and by sentence where both texts changed a line.

    Insertions at one place are all kept.
    """
    by_line = diffs.merge(base, edited, saved)
    if by_line.clean:
        return by_line
    parts = _split_sentences(base)
    own, other = (list(_find_edits(parts, _split_sentences(text))) for text in (edited, saved))
    kept, clean = [], True
    first = 0
    for start, end, text in other:
        while first < len(own) and own[first][1] < start:
            first += 1
        nearby = own[first : first + 3]
        if (start, end, text) in nearby:
            continue
        if any(start < own_end and own_start < end for own_start, own_end, _ in nearby):
            clean = False
        else:
            kept.append((start, end, text))
    merged = []
    position = 0
    for start, end, text in sorted(kept + own, key=lambda edit: edit[:2]):
        merged += [*parts[position:start], text]
        position = end
    return Merge(_join(merged + parts[position:]), clean)


def _join(pieces: list[str]) -> str:
    """Join the pieces, restoring the space between two sentences if the two edits removed it."""
    pieces = [piece for piece in pieces if piece]
    gaps = (" " * (left[-1] in ".!?" and not right[0].isspace()) for left, right in pairwise(pieces))
    return "".join(piece + gap for piece, gap in zip_longest(pieces, gaps, fillvalue=""))


def _split_sentences(text: str) -> list[str]:
    """Split into sentences, the gaps between them and line ends, which together give the text back."""
    parts = []
    for line in re.split(r"(\r?\n)", text):
        cuts = [0, *chain.from_iterable(sentences.find_line_spans(line)), len(line)]
        parts += [line[start:end] for start, end in pairwise(cuts) if start < end]
    return parts


def _find_edits(base: list[str], edited: list[str]) -> Iterator[tuple[int, int, str]]:
    for change in find_changes(base, edited):
        yield change.start, change.end, "".join(edited[change.new_start : change.new_end])


def merge_goals(base: str, edited: str, saved: str) -> Merge:
    """Merge goal by goal and field by field, so that a new title and a new next step do not conflict."""
    before, own, other = map(goals_file.parse, (base, edited, saved))
    origins, in_other = match_goals(own, before), match_goals(before, other)
    merged, clean = [], True
    for index, goal in enumerate(own):
        origin = origins.get(index)
        if origin is None:
            merged.append(goal)
        elif origin in in_other:
            versions = map(astuple, (before[origin], goal, other[in_other[origin]]))
            fields = list(map(merge_value, *versions))
            merged.append(GoalEntry(*(value for value, _ in fields)))
            clean &= all(agreed for _, agreed in fields)
        elif goal != before[origin]:
            merged.append(goal)
            clean = False
    removed = in_other.keys() - origins.values()
    clean &= all(before[origin] == other[in_other[origin]] for origin in removed)
    known = set(in_other.values())
    merged += [goal for index, goal in enumerate(other) if index not in known and goal not in merged]
    return Merge(goals_file.format_entries(merged), clean)


def match_goals(old: Sequence[GoalEntry], new: Sequence[GoalEntry]) -> dict[int, int]:
    """Map each index in `old` to the same goal's index in `new`.

    The text has no ids, so a renamed goal is matched by similarity.
    """
    tests: list[Callable[[GoalEntry, GoalEntry], bool]] = [
        lambda a, b: a == b,
        lambda a, b: a.title == b.title,
        lambda a, b: bool(a.next_step) and a.next_step == b.next_step,
        lambda a, b: fuzz.ratio(a.title, b.title) >= _MIN_TITLE_SIMILARITY,
        # Finished goals are not matched by status, because they drop out of the file as others are finished.
        lambda a, b: a.status == b.status != Status.DONE,
    ]
    matched: dict[int, int] = {}
    free = dict(enumerate(new))
    for is_same in tests:
        for index, goal in enumerate(old):
            if index in matched:
                continue
            found = next((at for at, other in free.items() if is_same(goal, other)), None)
            if found is not None:
                matched[index] = found
                del free[found]
    return matched
