"""Track which approved proposals were reverted, because their file returned to an earlier text."""

from django.utils import timezone

from identity.models import Proposal, Revision, SelfFile
from textlib import digests

ARCHIVED = Revision.Action.ARCHIVED


def update(file: SelfFile) -> None:
    """Set or clear `taken_back_at` on the file's approved proposals. Call after each new revision."""
    approved = Proposal.objects.filter(result__file=file)
    results = set(approved.values_list("result", flat=True))
    if not results:
        return
    earlier = file.revisions.filter(number__lt=file.revision, content=file.content)
    if not (file.archived_at or earlier.exists()):
        return
    in_effect = _find_in_effect(file, results)
    approved.filter(result__in=in_effect).update(taken_back_at=None)
    approved.filter(result__in=results - in_effect, taken_back_at=None).update(taken_back_at=timezone.now())


def _find_in_effect(file: SelfFile, results: set[int]) -> set[int]:
    """Return the revision ids in `results` that the current text descends from.

    Returning to an earlier text restores the ids that were in effect for that text.
    """
    by_text: dict[str, set[int]] = {}
    in_effect: set[int] = set()
    history = file.revisions.order_by("number").values_list("pk", "action", "content")
    for pk, action, content in history.iterator(50):
        if action == ARCHIVED:
            in_effect = set()
            continue
        digest = digests.hash_text(content)
        in_effect = by_text.get(digest, in_effect) | ({pk} & results)
        by_text[digest] = in_effect
    return in_effect
