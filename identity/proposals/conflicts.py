"""Suggest the text from which a reviewer starts to resolve a conflict."""

from rapidfuzz import fuzz, process

from identity.files import merging
from identity.models import Revision
from textlib import diffs
from textlib.alignment import find_changes

_MIN_LINE_SIMILARITY = 50
_MAX_COMPARED_PAIRS = 100_000


def suggest(base: Revision | None, proposed: str, present: Revision | None) -> str:
    """Apply the change from `base` to `proposed` to `present`.

    If both changed a sentence, `proposed` wins.
    """
    if present is None or present.action == Revision.Action.ARCHIVED or not present.content.strip():
        return proposed
    if base is None or base.file_id != present.file_id:
        # Two different files were written for one path, so keep both texts.
        return proposed if present.content in proposed else f"{present.content.rstrip()}\n\n{proposed}"
    merged = diffs.merge_additions(base.content, present.content, proposed)
    if not merged.clean:
        merged = _merge_over_rewording(base.content, proposed, present.content)
    return merged.text if merged.clean else merging.merge_text(base.content, proposed, present.content).text


def _merge_over_rewording(base: str, proposed: str, present: str) -> diffs.Merge:
    """Apply each change to the reworded form of its lines, so that lines added beside them stay."""
    old, new, now = (text.splitlines(keepends=True) for text in (base, proposed, present))
    known, kept = set(old), set(now)
    written_since = [line for line in now if line not in known and line.strip()]
    if len(known - kept) * len(written_since) > _MAX_COMPARED_PAIRS:
        return diffs.Merge(present, clean=False)

    def follow(line: str) -> str:
        if line in kept:
            return line
        found = process.extractOne(line, written_since, scorer=fuzz.ratio, score_cutoff=_MIN_LINE_SIMILARITY)
        return found[0] if found else line

    moved_base: list[str] = []
    moved_proposal: list[str] = []
    position = 0
    for change in find_changes(old, new):
        was, wanted = old[change.start : change.end], "".join(new[change.new_start : change.new_end])
        became = "".join(map(follow, was))
        moved_base += [*old[position : change.start], became]
        moved_proposal += [
            *old[position : change.start],
            merging.merge_text("".join(was), wanted, became).text,
        ]
        position = change.end
    rest = old[position:]
    return diffs.merge_additions("".join(moved_base + rest), present, "".join(moved_proposal + rest))
