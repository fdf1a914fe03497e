"""Which approved proposals were taken back, because their file returned to an earlier text."""

from django.utils import timezone

from identity.models import Proposal, Revision, SelfFile
from textlib import digests

ARCHIVED = Revision.Action.ARCHIVED


def update(file: SelfFile) -> None:
    """Call after `file` got a new revision."""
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
    """Those of `results` that the present text descends from. A text that returns brings back its own."""
    by_text: dict[str, set[int]] = {}
    in_effect: set[int] = set()
    history = file.revisions.order_by("number").values_list("pk", "action", "content")
    for pk, action, content in history.iterator(50):
        if action == ARCHIVED:
            in_effect = set()
            continue
        digest = digests.of_text(content)
        in_effect = by_text[digest] = by_text.get(digest, in_effect) | ({pk} & results)
    return in_effect
