"""A text as passages, and what became of each in the next revision. Plain functions on plain values."""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process, utils

from textlib import alignment, blocks

_ALIKE = 75
# Past these, a passage is followed by its place alone.
_MAX_PAIRS = 20_000
_COMPARED_CHARS = 600


def passages(text: str) -> list[str]:
    """Each heading, list item and paragraph, on one line and without its bullet."""
    return [f"## {block.text}" if block.level else block.text for block in blocks.read(text)]


def title(passage: str) -> str:
    """A heading's words, or nothing for another passage."""
    return blocks.words(passage[3:]) if passage.startswith("## ") else ""


def heirs(old: Sequence[str], new: Sequence[str], wanted: Collection[str]) -> dict[str, list[str]]:
    """For each wanted passage that `new` has lost: the new ones like it, else the one in its place."""
    before, after = set(old), set(new)
    gone = [passage for passage in wanted if passage in before and passage not in after]
    fresh = {passage: passage[:_COMPARED_CHARS] for passage in new if passage not in before}
    if not gone or not fresh:
        return {}
    in_place: dict[str, str] = {}
    for start, end, new_start, new_end in alignment.changes(old, new):
        if end - start == new_end - new_start:
            in_place |= dict(zip(old[start:end], new[new_start:new_end], strict=True))
    found = {passage: [in_place[passage]] for passage in gone if in_place.get(passage, "") in fresh}
    if len(gone) * len(fresh) <= _MAX_PAIRS:
        for passage in gone:
            alike = process.extract(
                passage[:_COMPARED_CHARS],
                fresh,
                scorer=fuzz.token_set_ratio,
                processor=utils.default_process,
                score_cutoff=_ALIKE,
            )
            if alike:
                found[passage] = [heir for _, _, heir in alike]
    return found
