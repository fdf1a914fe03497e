"""What follows when a known fact is said again. Everything here runs inside `writing`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from identity.actors import Actor
from identity.models import Soul
from memory.models import Link, Memory, Merge


def is_latest(soul: Soul, memory: Memory) -> bool:
    """Whether it is from today, and nothing has been remembered since."""
    is_from_today = timezone.localdate(memory.date, soul.owner.zone) == soul.owner.today
    since = soul.memories.filter(version__gte=memory.version).exclude(pk=memory.pk)
    return is_from_today and not since.exists()


def move_date(actor: Actor, soul: Soul, memory: Memory, moment: datetime) -> None:
    """Unsaved. A day that no message records is kept in the memory's history."""
    earlier, zone = memory.occurred_at, soul.owner.zone
    is_another_day = earlier and timezone.localdate(earlier, zone) != timezone.localdate(moment, zone)
    if memory.pk and is_another_day and not memory.session_id:
        memory.corrections.create(
            owner_id=soul.owner_id, text=memory.text, occurred_at=earlier, author=str(actor)
        )
    memory.occurred_at = moment


def list_supersessions() -> QuerySet[Link]:
    """Without those of a merge, which join two memories that agree."""
    merged = Merge.objects.filter(kept=OuterRef("source"), folded=OuterRef("target"), undone_at=None)
    return Link.objects.filter(~Exists(merged), kind=Link.Kind.SUPERSEDES)


def reinstate(actor: Actor, soul: Soul, said: Sequence[Memory]) -> bool:
    """Let each of `said` supersede what had superseded its words. Return whether any did."""
    latest = {memory.digest: memory for memory in sorted(said, key=lambda memory: memory.date)}
    against = list_supersessions().filter(target__soul=soul, target__digest__in=latest)
    changed = False
    for link in against.select_related("source", "target") if latest else ():
        memory = latest[link.target.digest]
        successors = _follow(link.source)
        if memory in successors or any(each.date > memory.date for each in successors):
            continue
        if link.target == memory:
            link.delete()
        _supersede(actor, memory, successors)
        changed = True
    return changed


def _follow(successor: Memory) -> list[Memory]:
    """It, what superseded it, and so on."""
    found, edge = [successor], [successor]
    while edge:
        onward = Link.objects.filter(kind=Link.Kind.SUPERSEDES, target__in=edge).exclude(source__in=found)
        edge = list({link.source for link in onward.select_related("source")})
        found += edge
    return found


def _supersede(actor: Actor, memory: Memory, others: Iterable[Memory]) -> None:
    for other in others:
        is_current = not other.links_in.filter(kind=Link.Kind.SUPERSEDES).exists()
        may_be_superseded = actor.is_person or not other.pinned
        # A second path from `other` down to `memory` would make this link close a cycle.
        if is_current and may_be_superseded and other not in _follow(memory):
            other.links_in.create(
                owner_id=memory.owner_id, source=memory, kind=Link.Kind.SUPERSEDES, author=str(actor)
            )
