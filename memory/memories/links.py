"""Typed links between memories."""

from django.db.models import Q, QuerySet

from identity.actors import Actor
from identity.errors import Conflict, Invalid, NotFound
from identity.models import Soul
from identity.transactions import lock_soul
from memory.memories import importance, memories
from memory.models import Finding, Link, Memory
from memory.store_lock import writing

Kind = Link.Kind

_SYMMETRIC = (Kind.CONTRADICTS, Kind.RELATES)
_OPPOSING = (Kind.CONTRADICTS, Kind.SUPERSEDES)


def list_for_memory(memory: Memory) -> QuerySet[Link]:
    """List the links from and to a memory."""
    either_end = Link.objects.filter(
        Q(source=memory) | Q(target=memory), source__hidden=False, target__hidden=False
    )
    return either_end.select_related("source", "target").order_by("pk")


def add(actor: Actor, soul: Soul, source_id: int, kind: str, target_id: int) -> Link:
    """Link two memories and raise their importance. A contradicted or superseded target gains none."""
    actor.require_writer(soul)
    if kind not in Kind.values:
        raise Invalid(f"A link is one of: {', '.join(Kind.values)}.")
    if source_id == target_id:
        raise Invalid("A memory cannot be linked to itself. Choose another.")
    with lock_soul(soul), writing(soul):
        source, target = memories.get(actor, soul, source_id), memories.get(actor, soul, target_id)
        link, created = get_or_create(actor, source, kind, target)
        if link.finding_id:
            # The link has been added explicitly, so it must survive an undo of the verdict that made it.
            link.finding = None
            link.save(update_fields=["finding"])
        elif created:
            importance.credit(
                soul, [source_id] if kind in _OPPOSING else [source_id, target_id], importance.LINK
            )
    return link


def get_or_create(
    actor: Actor, source: Memory, kind: str, target: Memory, finding: Finding | None = None
) -> tuple[Link, bool]:
    """Return the link, and whether it is new. Call inside `writing`."""
    if kind in _SYMMETRIC:
        reverse = target.links_out.filter(target=source, kind=kind).first()
        if reverse:
            return reverse, False
    if kind == Kind.SUPERSEDES and _supersedes(target, source):
        raise Conflict(
            f"Memory {target.pk} already replaces memory {source.pk}. Remove that link first.", code="cycle"
        )
    made_by = {"owner_id": source.owner_id, "author": str(actor), "finding": finding}
    return Link.objects.get_or_create(source=source, target=target, kind=kind, defaults=made_by)


def _supersedes(successor: Memory, memory: Memory) -> bool:
    """Return whether `successor` supersedes `memory`, directly or through other memories."""
    seen, frontier = {successor.pk}, {successor.pk}
    while frontier and memory.pk not in seen:
        onward = Link.objects.filter(source__in=frontier, kind=Kind.SUPERSEDES)
        frontier = set(onward.values_list("target_id", flat=True)) - seen
        seen |= frontier
    return memory.pk in seen


def remove(actor: Actor, soul: Soul, link_id: int) -> None:
    actor.require_writer(soul)
    with lock_soul(soul), writing(soul):
        deleted, _ = Link.objects.filter(pk=link_id, source__soul=soul).delete()
        if not deleted:
            raise NotFound(f"There is no link {link_id}. It may have been removed already.")
