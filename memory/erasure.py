"""Erasing a memory or a session for good. Pages call `serving.erasure`, which adds what the API has kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet

from identity.actors import Actor
from identity.changes import Verb, changing, record
from identity.errors import Refusal
from identity.models import Soul
from memory import entities, memories, sessions
from memory.models import Alias, Correction, Entity, Memory, Mention, Merge
from memory.relationship import forgetting
from memory.relationship.kinds import Kind
from memory.store import writing


class TracesRemain(Refusal):
    """The rows are gone, but the database's file may still hold their bytes."""


@dataclass(frozen=True)
class Erased:
    texts: set[str]
    names: set[str]
    still_in: list[Kind]
    """Where an accepted claim that cited it stays, since only a person changes those files."""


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
    with changing(soul), writing(soul) as store:
        memory = memories.get(actor, soul, memory_id)
        doomed = [memory, *folded_into(memory)]
        texts = {memory.text for memory in doomed}
        texts |= set(Correction.objects.filter(memory__in=doomed).values_list("text", flat=True))
        named = set(Mention.objects.filter(memory__in=doomed).values_list("entity_id", flat=True))
        named.update(*(entities.named_in(soul, text, Entity.State.values) for text in texts))

        leave_no_bytes()
        still_in = forgetting.forget(actor, soul, doomed, texts)
        soul.memories.filter(pk__in=[memory.pk for memory in doomed]).delete()
        orphans = soul.entities.filter(pk__in=named, mentions=None)
        names = set(Alias.objects.filter(entity__in=orphans).values_list("name", flat=True))
        orphans.delete()
        store.erased_version = store.version
        store.save(update_fields=["erased_version"])
        record(actor, soul, Verb.ERASED, f"memory {memory_id}")
        yield Erased(texts, names, still_in)


@contextmanager
def erasing_session(actor: Actor, soul: Soul, session_id: int) -> Iterator[Erased]:
    """Erase a session, as `erasing` does a memory."""
    actor.require_owner(soul)
    # The session's row before the owner's, as a close takes them.
    with sessions.locked(actor, soul, session_id) as session, changing(soul, even_if_archived=True):
        texts = {session.summary, session.precis, session.handoff} - {""}
        leave_no_bytes()
        still_in = forgetting.forget(actor, soul, session, texts)
        sessions.erase(actor, soul, session_id)
        record(actor, soul, Verb.ERASED, f"session {session_id}")
        yield Erased(texts, set(), still_in)


def leave_no_bytes() -> None:
    if connection.vendor == "sqlite":
        _run("PRAGMA secure_delete = ON")
        transaction.on_commit(_rewrite_file)


def _rewrite_file() -> None:
    """`secure_delete` clears the row, but not copies that earlier updates and page splits left behind."""
    try:
        _run("VACUUM")
        busy, *_ = _run("PRAGMA wal_checkpoint(TRUNCATE)")[0]
    except OperationalError:
        busy = True
    if busy:
        raise TracesRemain(
            "It is erased, but the database was too busy or the disk too full to rewrite its file, "
            "which may still hold traces. The next erasure that succeeds clears them."
        )


def _run(statement: str) -> list[tuple[int, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall()
