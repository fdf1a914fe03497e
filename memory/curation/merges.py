"""Merge two memories into one, and undo a merge. Call these functions inside `writing`.

No text is overwritten: a merged ("folded") memory is archived and superseded, and a new wording is a new
memory. So an undo has no text to restore, and a folded text that is remembered again still finds its own row.
"""

from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict
from identity.models import Soul
from memory.memories import activity_days, importance, indexing, links, memories
from memory.models import Finding, Memory, Merge


def merge(actor: Actor, soul: Soul, finding: Finding, preferred: Memory, other: Memory, text: str) -> None:
    kept, made_kept = preferred, False
    if text.strip() and indexing.compute_digest(text) != preferred.digest:
        newest = memories.list_memories(actor, soul).values_list("pk", flat=True)[0]
        fact = memories.Fact(
            text, preferred.occurred_at or other.occurred_at, preferred.source, preferred.project
        )
        [kept] = memories.remember(actor, soul, [fact], said_now=False)
        made_kept = kept.pk > newest
    folded = [memory for memory in (preferred, other) if memory != kept]
    day = activity_days.count(soul.owner_id)
    for memory in folded:
        kept_importance = importance.compute_current(kept, day)
        folded_importance = importance.compute_current(memory, day)
        Merge.objects.create(
            owner_id=soul.owner_id,
            finding=finding,
            kept=kept,
            folded=memory,
            made_kept=made_kept,
            was_pinned=memory.pinned,
            gave_pin=memory.pinned and not kept.pinned,
            gave_importance=max(folded_importance - kept_importance, 0),
        )
        kept.importance = max(kept_importance, folded_importance)
        kept.active_day = day
        kept.pinned = kept.pinned or memory.pinned
        archive(actor, memory)
        for link in links.list_for_memory(memory):
            source, target = (kept if end in folded else end for end in (link.source, link.target))
            if source != target:
                links.get_or_create(actor, source, link.kind, target, finding)
        links.get_or_create(actor, kept, links.Kind.SUPERSEDES, memory, finding)
    kept.save(update_fields=["importance", "active_day", "pinned"])


def undo(actor: Actor, finding: Finding) -> None:
    """Restore the memories of the finding's merge, if it made one. The caller deletes the merge's links."""
    rows = list(finding.merges.filter(undone_at=None).select_related("kept", "folded"))
    if not rows:
        return
    kept = rows[0].kept
    if later := kept.merges_out.filter(undone_at=None, pk__gt=rows[0].pk).exclude(finding=None).first():
        raise Conflict(
            f"Memory {kept.pk} has since been merged into memory {later.kept_id}. Undo that first."
        )
    for row in rows:
        folded = row.folded
        folded.archived_at, folded.pinned = None, folded.pinned or row.was_pinned
        folded.save(update_fields=["archived_at", "pinned"])
        kept.pinned = kept.pinned and not row.gave_pin
        kept.importance = max(kept.importance - row.gave_importance, importance.FLOOR)
    kept.save(update_fields=["pinned", "importance"])
    finding.merges.filter(undone_at=None).update(undone_at=timezone.now())
    if rows[0].made_kept:
        if later := kept.merges_in.filter(undone_at=None).exclude(finding=None).first():
            raise Conflict(f"Memory {later.folded_id} has since been merged in too. Undo that first.")
        archive(actor, kept)


def archive(actor: Actor, memory: Memory) -> None:
    require_unpinned(actor, memory)
    memory.archived_at, memory.pinned = timezone.now(), False
    memory.save(update_fields=["archived_at", "pinned"])


def require_unpinned(actor: Actor, memory: Memory) -> None:
    if memory.pinned and not actor.is_person:
        raise Conflict(f"The owner has pinned memory {memory.pk}, so this is theirs to judge.", code="pinned")
