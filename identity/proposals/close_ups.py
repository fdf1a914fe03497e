"""Fold a diff's context by its length, so that a change is on a phone's first screen."""

from collections.abc import Iterable
from itertools import accumulate, groupby

from textlib.diffs import Diff, Piece

CONTEXT_CHARS = 160


def fold_context(diff: Diff) -> Diff:
    """Keep each changed line whole, with as many of its neighbours as fit in `CONTEXT_CHARS`."""
    runs = [list(run) for _, run in groupby(diff.pieces, _is_unchanged)]
    pieces: list[Piece] = []
    for index, run in enumerate(runs):
        if not _is_unchanged(run[0]):
            pieces += run
            continue
        lines = "".join(piece.text for piece in run).splitlines(keepends=True)
        start = _count_kept(lines, pieces[-1].text.endswith("\n")) if pieces else 0
        is_last = index == len(runs) - 1
        end = len(lines) - (0 if is_last else _count_kept(reversed(lines), lines[-1].endswith("\n")))
        before, middle, after = map("".join, (lines[:start], lines[start:end], lines[end:]))
        if len(middle) > CONTEXT_CHARS:
            pieces += [Piece("same", before), Piece("folded", middle), Piece("same", after)]
        else:
            pieces.append(Piece("same", "".join(lines)))
    return Diff([piece for piece in pieces if piece.text])


def _is_unchanged(piece: Piece) -> bool:
    return piece.kind in ("same", "folded")


def _count_kept(lines: Iterable[str], at_line_break: bool) -> int:
    """Count the lines to show, going away from a change. The first may be the rest of the changed line."""
    fitting = sum(total <= CONTEXT_CHARS for total in accumulate(map(len, lines)))
    return fitting if at_line_break else max(fitting, 1)
