"""The text from which a reviewer starts to resolve a conflict."""

from identity import diffs, merging
from identity.models import Revision


def suggest(base: Revision | None, proposed: str, present: Revision | None) -> str:
    """`present` with the change from `base` to `proposed`, which stands where both changed one sentence."""
    if present is None or present.action == Revision.Action.ARCHIVED or not present.content.strip():
        return proposed
    if base is None or base.file_id != present.file_id:
        # Two files were written for one path, so neither text takes the other's place.
        return proposed if present.content in proposed else f"{present.content.rstrip()}\n\n{proposed}"
    merged = diffs.merge_additions(base.content, present.content, proposed)
    return merged.text if merged.clean else merging.merge_text(base.content, proposed, present.content).text
