"""Update dates and supersession links when a known fact is said again. Call inside `writing`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from identity.actors import Actor
from identity.models import Soul
from memory.models import Link, Memory, Merge


def is_latest(soul: Soul, memory: Memory) -> bool:
    """Return whether `memory` is from today, and nothing has been remembered since."""
    is_from_today = timezone.localdate(memory.date, soul.owner.zone) == soul.owner.today
    since = soul.memories.filter(version__gte=memory.version).exclude(pk=memory.pk)
    return is_from_today and not since.exists()


def move_date(actor: Actor, soul: Soul, memory: Memory, moment: datetime) -> None:
    """Set the memory's date, without saving.

    If no session records the earlier day, that day is kept as a correction in the memory's history.
    """
    earlier, zone = memory.occurred_at, soul.owner.zone
    is_another_day = earlier and timezone.localdate(earlier, zone) != timezone.localdate(moment, zone)
    if memory.pk and is_another_day and not memory.session_id:
        memory.corrections.create(
            owner_id=soul.owner_id, text=memory.text, occurred_at=earlier, author=str(actor)
        )
    memory.occurred_at = moment


def list_supersessions() -> QuerySet[Link]:
    """List the "supersedes" links, except those made by a merge, which join two memories that agree."""
    merged = Merge.objects.filter(kept=OuterRef("source"), folded=OuterRef("target"), undone_at=None)
    return Link.objects.filter(~Exists(merged), kind=Link.Kind.SUPERSEDES)


def reinstate(actor: Actor, soul: Soul, said: Sequence[Memory]) -> bool:
    """Make each memory in `said` supersede the memories that had superseded its text.

    Return whether any did.
    """
    latest = {memory.digest: memory for memory in sorted(said, key=lambda memory: memory.date)}
    superseding = list_supersessions().filter(target__soul=soul, target__digest__in=latest)
    changed = False
    for link in superseding.select_related("source", "target") if latest else ():
        memory = latest[link.target.digest]
        successors = _list_with_successors(link.source)
        if memory in successors or any(each.date > memory.date for each in successors):
            continue
        if link.target == memory:
            link.delete()
        _supersede(actor, memory, successors)
        changed = True
    return changed


def _list_with_successors(successor: Memory) -> list[Memory]:
    """List `successor` and every memory that supersedes it, directly or through others."""
    found, frontier = [successor], [successor]
    while frontier:
        onward = Link.objects.filter(kind=Link.Kind.SUPERSEDES, target__in=frontier).exclude(source__in=found)
        frontier = list({link.source for link in onward.select_related("source")})
        found += frontier
    return found


def _supersede(actor: Actor, memory: Memory, others: Iterable[Memory]) -> None:
    for other in others:
        is_current = not other.links_in.filter(kind=Link.Kind.SUPERSEDES).exists()
        may_be_superseded = actor.is_person or not other.pinned
        # A second path from `other` down to `memory` would make this link close a cycle.
        if is_current and may_be_superseded and other not in _list_with_successors(memory):
            other.links_in.create(
                owner_id=memory.owner_id, source=memory, kind=Link.Kind.SUPERSEDES, author=str(actor)
            )
