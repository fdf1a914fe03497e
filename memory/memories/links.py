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
_AGAINST = (Kind.CONTRADICTS, Kind.SUPERSEDES)


def of(memory: Memory) -> QuerySet[Link]:
    """Those from it and those to it."""
    either_end = Link.objects.filter(
        Q(source=memory) | Q(target=memory), source__hidden=False, target__hidden=False
    )
    return either_end.select_related("source", "target").order_by("pk")


def add(actor: Actor, soul: Soul, source_id: int, kind: str, target_id: int) -> Link:
    """Link two memories, which makes both more important, unless the link speaks against its target."""
    actor.require_writer(soul)
    if kind not in Kind.values:
        raise Invalid(f"A link is one of: {', '.join(Kind.values)}.")
    if source_id == target_id:
        raise Invalid("A memory cannot be linked to itself. Choose another.")
    with lock_soul(soul), writing(soul):
        source, target = memories.get(actor, soul, source_id), memories.get(actor, soul, target_id)
        link, created = connect(actor, source, kind, target)
        if link.finding_id:
            # Now it is wanted in its own right, and outlasts an undo of the verdict that made it.
            link.finding = None
            link.save(update_fields=["finding"])
        elif created:
            importance.credit(
                soul, [source_id] if kind in _AGAINST else [source_id, target_id], importance.LINK
            )
    return link


def connect(
    actor: Actor, source: Memory, kind: str, target: Memory, finding: Finding | None = None
) -> tuple[Link, bool]:
    """The link, and whether it is new. Runs inside `writing`."""
    if kind in _SYMMETRIC and (reverse := target.links_out.filter(target=source, kind=kind).first()):
        return reverse, False
    if kind == Kind.SUPERSEDES and _supersedes(target, source):
        raise Conflict(
            f"Memory {target.pk} already supersedes memory {source.pk}. Remove that link first.", code="cycle"
        )
    made_by = {"owner_id": source.owner_id, "author": str(actor), "finding": finding}
    return Link.objects.get_or_create(source=source, target=target, kind=kind, defaults=made_by)


def _supersedes(successor: Memory, memory: Memory) -> bool:
    """Directly, or through others."""
    seen, edge = {successor.pk}, {successor.pk}
    while edge and memory.pk not in seen:
        onward = Link.objects.filter(source__in=edge, kind=Kind.SUPERSEDES)
        edge = set(onward.values_list("target_id", flat=True)) - seen
        seen |= edge
    return memory.pk in seen


def remove(actor: Actor, soul: Soul, link_id: int) -> None:
    actor.require_writer(soul)
    with lock_soul(soul), writing(soul):
        deleted, _ = Link.objects.filter(pk=link_id, source__soul=soul).delete()
        if not deleted:
            raise NotFound(f"There is no link {link_id}. It may have been removed already.")
