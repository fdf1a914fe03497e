"""Erase words from a file's history. This is the only code that changes a stored revision."""

import uuid
from collections.abc import Callable
from typing import Any

from identity.actors import Actor
from identity.drift import core_values
from identity.files import revisions
from identity.models import Marking, Revision, SelfFile, Soul
from identity.transactions import Verb, record
from textlib import frontmatter


def rewrite_revision(revision: Revision) -> None:
    """Save a revision's edited content, and refresh what depends on it. Call it inside `lock_soul`."""
    revision.save(update_fields=["content"])
    SelfFile.objects.filter(head=revision).update(
        description=revisions.extract_description(frontmatter.parse(revision.content)),
        chars=len(revision.content),
    )
    # Invalidate the bootstraps of all the owner's souls, since the file may be in the shared layer.
    Soul.objects.filter(owner_id=revision.owner_id).update(stamp=uuid.uuid4())


def finish(actor: Actor, soul: Soul, file: SelfFile, cut: Callable[[str], str]) -> None:
    """Remove the words from the core values marked in the file, and write the audit entry."""
    actor.require_owner(soul)
    for marking in Marking.objects.filter(revision__file=file):
        marking.marked, marking.unmarked = _cut_all(marking.marked, cut), _cut_all(marking.unmarked, cut)
        marking.save(update_fields=["marked", "unmarked"])
    # The file may be in the shared layer.
    for each in Soul.objects.filter(owner_id=soul.owner_id):
        core_values.clear_cache(each)
    record(actor, soul, Verb.HISTORY_ERASED, file.path)


def _cut_all(value: Any, cut: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_cut_all(item, cut) for item in value]
    if isinstance(value, dict):
        return {cut(name): _cut_all(item, cut) for name, item in value.items()}
    return cut(value) if isinstance(value, str) else value
