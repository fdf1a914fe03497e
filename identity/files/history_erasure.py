"""Erasing words from a file's history: the one way in which a revision changes."""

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
    """Inside `lock_soul(soul)`."""
    revision.save(update_fields=["content"])
    SelfFile.objects.filter(head=revision).update(
        description=revisions.extract_description(frontmatter.parse(revision.content)),
        chars=len(revision.content),
    )
    # The file may be in the shared layer.
    Soul.objects.filter(owner_id=revision.owner_id).update(stamp=uuid.uuid4())


def finish(actor: Actor, soul: Soul, file: SelfFile, cut: Callable[[str], str]) -> None:
    """Log it, and take the words out of the core values that were marked in the file."""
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
