"""Erasing a memory for good. Pages call `serving.erasure`, which adds what the API has kept of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet

from identity.actors import Actor
from identity.errors import Refusal
from identity.models import Soul
from memory import entities, memories
from memory.models import Alias, Correction, Entity, Memory, Mention, Merge
from memory.store import writing


class TracesRemain(Refusal):
    """The rows are gone, but the database's file may still hold their bytes."""


@dataclass(frozen=True)
class Erased:
    texts: set[str]
    names: set[str]


def folded_into(memory: Memory) -> QuerySet[Memory]:
    """The memories that are erased with it, since they say the same. One that is back in use is its own."""
    found, edge = {memory.pk}, {memory.pk}
    while edge:
        standing = Merge.objects.filter(kept__in=edge, undone_at=None, folded__archived_at__isnull=False)
        edge = set(standing.values_list("folded_id", flat=True)) - found
        found |= edge
    return Memory.objects.filter(pk__in=found - {memory.pk}).order_by("pk")


@contextmanager
def erasing(actor: Actor, soul: Soul, memory_id: int) -> Iterator[Erased]:
    """Erase a memory. The block runs in the same transaction, to erase copies that are kept elsewhere."""
    actor.require_owner(soul)
    with writing(soul) as store:
        memory = memories.get(actor, soul, memory_id)
        doomed = [memory, *folded_into(memory)]
        texts = {memory.text for memory in doomed}
        texts |= set(Correction.objects.filter(memory__in=doomed).values_list("text", flat=True))
        named = set(Mention.objects.filter(memory__in=doomed).values_list("entity_id", flat=True))
        named.update(*(entities.named_in(soul, text, Entity.State.values) for text in texts))

        if connection.vendor == "sqlite":
            _run("PRAGMA secure_delete = ON")
            transaction.on_commit(_rewrite_file)
        soul.memories.filter(pk__in=[memory.pk for memory in doomed]).delete()
        orphans = soul.entities.filter(pk__in=named, mentions=None)
        names = set(Alias.objects.filter(entity__in=orphans).values_list("name", flat=True))
        orphans.delete()
        store.erased_version = store.version
        store.save(update_fields=["erased_version"])
        yield Erased(texts, names)


def _rewrite_file() -> None:
    """`secure_delete` clears the row, but not copies that earlier updates and page splits left behind."""
    try:
        _run("VACUUM")
        busy, *_ = _run("PRAGMA wal_checkpoint(TRUNCATE)")[0]
    except OperationalError:
        busy = True
    if busy:
        raise TracesRemain(
            "The memory is erased, but the database was too busy or the disk too full to rewrite its file, "
            "which may still hold traces. The next erasure that succeeds clears them."
        )


def _run(statement: str) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
