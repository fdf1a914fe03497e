"""Which parts of two sequences are the same, in close to linear time.

difflib alone is quadratic, which a 1 MiB file cannot afford. Long sequences are first cut at the items
that occur once on each side (patience diffing), and difflib gets only the short stretches between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_SHORT = 200
_MAX_DEPTH = 6


class Change(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def changes(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    return list(_refine(old, new, Change(0, len(old), 0, len(new)), _MAX_DEPTH))


def _refine(old: Sequence[str], new: Sequence[str], span: Change, depth: int) -> Iterator[Change]:
    start, end, new_start, new_end = span
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    left, right = old[start:end], new[new_start:new_end]
    if not left and not right:
        return
    if len(left) <= _SHORT and len(right) <= _SHORT:
        for tag, i, j, k, m in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
            if tag != "equal":
                yield Change(start + i, start + j, new_start + k, new_start + m)
    elif depth and (anchors := _anchors(left, right)):
        i = k = 0
        for j, m in [*anchors, (len(left), len(right))]:
            yield from _refine(
                old, new, Change(start + i, start + j, new_start + k, new_start + m), depth - 1
            )
            i, k = j + 1, m + 1
    else:
        yield Change(start, end, new_start, new_end)


def _anchors(left: Sequence[str], right: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of items that are unique on both sides and stand in the same order."""
    left_counts, right_counts = Counter(left), Counter(right)
    where = {item: index for index, item in enumerate(right) if right_counts[item] == 1}
    pairs = [
        (index, where[item]) for index, item in enumerate(left) if left_counts[item] == 1 and item in where
    ]

    tails: list[int] = []
    before: list[int] = []
    for number, (_, position) in enumerate(pairs):
        length = bisect_left(tails, position, key=lambda tail: pairs[tail][1])
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [number]

    run = []
    number = tails[-1] if tails else -1
    while number >= 0:
        run.append(pairs[number])
        number = before[number]
    return run[::-1]
