"""What the agent wrote by itself, until the owner keeps or undoes it."""

from django.db.models import F, Q, QuerySet

from identity import files
from identity.actors import Actor
from identity.changes import Verb, changing, record
from identity.errors import Stale
from identity.models import SelfFile, Soul


def listing(actor: Actor, soul: Soul) -> QuerySet[SelfFile]:
    actor.require_owner(soul)
    return files.listing(actor, soul).filter(Q(reviewed=None) | ~Q(reviewed=F("head"))).order_by("-head")


def keep(actor: Actor, soul: Soul, path: str, seen_revision: int) -> None:
    actor.require_owner(soul)
    with changing(soul):
        file = _as_seen(actor, soul, path, seen_revision)
        file.reviewed, file.unreviewed_chars = file.head, 0
        file.save(update_fields=["reviewed", "unreviewed_chars"])
        record(actor, soul, Verb.FILE_REVIEWED, file.path)


def undo(actor: Actor, soul: Soul, path: str, seen_revision: int) -> None:
    """Return to the last reviewed text, or archive a file that the agent created. History keeps its words."""
    actor.require_owner(soul)
    with changing(soul):
        file = _as_seen(actor, soul, path, seen_revision)
        if file.reviewed:
            files.restore(actor, soul, path, file.reviewed.number)
        else:
            files.archive(actor, soul, path)


def _as_seen(actor: Actor, soul: Soul, path: str, seen_revision: int) -> SelfFile:
    file = files.inspect(actor, soul, path)
    if file.live_revision != seen_revision:
        raise Stale(f"{file.path} changed again while you were reading. Look at it once more.")
    return file
