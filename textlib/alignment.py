"""Find where two sequences differ, in close to linear time.

An exact alignment is quadratic, which a 1 MiB file cannot afford. Long sequences are first cut at the items
that occur once on each side (patience diffing). A long stretch with no such item is aligned only if its two
sides are nearly the same, and otherwise counts as replaced.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

_MAX_EXACT_ITEMS = 2000
# Aligning this many items exactly costs less than cutting them at every anchor.
_STRETCH = 250
_MAX_DEPTH = 6


class Change(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def find_changes(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    return list(_align(old, new, Change(0, len(old), 0, len(new)), _MAX_DEPTH))


def _align(old: Sequence[str], new: Sequence[str], span: Change, depth: int) -> Iterator[Change]:
    start, end, new_start, new_end = span
    while start < end and new_start < new_end and old[start] == new[new_start]:
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    left, right = old[start:end], new[new_start:new_end]
    if not left and not right:
        return
    if not left or not right or len(left) == len(right) == 1:
        yield Change(start, end, new_start, new_end)
        return
    if len(left) <= _MAX_EXACT_ITEMS and len(right) <= _MAX_EXACT_ITEMS:
        common = [tuple(block) for block in Indel.editops(left, right).as_matching_blocks()]
    elif depth and (anchors := _find_anchors(left, right)):
        i = k = 0
        for j, m in _select_cuts(anchors, (len(left), len(right))):
            if (i, k) != (j, m):
                between = Change(start + i, start + j, new_start + k, new_start + m)
                yield from _align(old, new, between, depth - 1)
            i, k = j + 1, m + 1
        return
    elif Levenshtein.distance(left, right, score_cutoff=_MAX_EXACT_ITEMS) <= _MAX_EXACT_ITEMS:
        common = [
            tuple(block) for block in Levenshtein.editops(left, right, score_hint=64).as_matching_blocks()
        ]
    else:
        common = [(len(left), len(right), 0)]
    i = k = 0
    for j, m, size in common:
        if (i, k) != (j, m):
            yield Change(start + i, start + j, new_start + k, new_start + m)
        i, k = j + size, m + size


def _find_anchors(left: Sequence[str], right: Sequence[str]) -> list[tuple[int, int]]:
    """Find the longest sequence of items that occur once on each side, and in the same order."""
    on_the_right = _index_unique(right)
    pairs = [
        (index, on_the_right[item]) for item, index in _index_unique(left).items() if item in on_the_right
    ]
    positions = [position for _, position in pairs]
    if positions == sorted(positions):
        return pairs

    tails: list[int] = []
    tail_positions: list[int] = []
    before: list[int] = []
    for number, position in enumerate(positions):
        length = bisect_left(tail_positions, position)
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [number]
        tail_positions[length : length + 1] = [position]

    run = []
    number = tails[-1] if tails else -1
    while number >= 0:
        run.append(pairs[number])
        number = before[number]
    return run[::-1]


def _index_unique(items: Sequence[str]) -> dict[str, int]:
    """Map each item that occurs once to its index, in order."""
    where = dict(zip(items, count()))
    if len(where) == len(items):
        return where
    return {item: where[item] for item, times in Counter(items).items() if times == 1}


def _select_cuts(anchors: list[tuple[int, int]], ends: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Yield the anchors that keep each stretch within `_STRETCH` items where they can, and then `ends`."""
    i = k = 0
    for anchor, (j, m) in pairwise([*anchors, ends]):
        if j - i > _STRETCH or m - k > _STRETCH:
            yield anchor
            i, k = anchor
    yield ends
