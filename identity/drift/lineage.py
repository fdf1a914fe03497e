"""Split a text into passages, and find what each became in the next revision. Uses no database."""

from collections.abc import Collection, Sequence

from rapidfuzz import fuzz, process, utils

from textlib import alignment, blocks

_MIN_SIMILARITY = 75
# With more pairs than this to compare, passages are matched by position only.
_MAX_PAIRS = 20_000
_COMPARED_CHARS = 600


def split_passages(text: str) -> list[str]:
    """List each heading, list item and paragraph, on one line and without its bullet."""
    return [f"## {block.text}" if block.level else block.text for block in blocks.read(text)]


def get_heading_text(passage: str) -> str:
    """Return a heading's words, or "" for any other passage."""
    return blocks.normalise_text(passage[3:]) if passage.startswith("## ") else ""


def find_successors(old: Sequence[str], new: Sequence[str], wanted: Collection[str]) -> dict[str, list[str]]:
    """Map each `wanted` passage that `new` lacks to similar new passages, or else the one in its position."""
    before, after = set(old), set(new)
    gone = [passage for passage in wanted if passage in before and passage not in after]
    added = {passage: passage[:_COMPARED_CHARS] for passage in new if passage not in before}
    if not gone or not added:
        return {}
    in_place: dict[str, str] = {}
    for start, end, new_start, new_end in alignment.find_changes(old, new):
        if end - start == new_end - new_start:
            in_place |= dict(zip(old[start:end], new[new_start:new_end], strict=True))
    found = {passage: [in_place[passage]] for passage in gone if in_place.get(passage, "") in added}
    if len(gone) * len(added) <= _MAX_PAIRS:
        for passage in gone:
            similar = process.extract(
                passage[:_COMPARED_CHARS],
                added,
                scorer=fuzz.token_set_ratio,
                processor=utils.default_process,
                score_cutoff=_MIN_SIMILARITY,
            )
            if similar:
                found[passage] = [successor for _, _, successor in similar]
    return found
