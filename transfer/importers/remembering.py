"""Store an import's notes as memories, resuming where an earlier attempt stopped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice

from django.utils import timezone

from identity import jobs, limits, masking
from identity.actors import Actor
from identity.models import Soul
from memory.forgetting.tombstones import ErasedWords
from memory.memories import memories
from memory.models import Link, Memory
from serving.models import Import
from transfer.importers import erased
from transfer.importers.attempts import Attempt, split_batches
from transfer.importers.disk_lists import DiskList
from transfer.importers.plans import Note

BATCH_CHARS = 12 * limits.KIB


def make_fact(actor: Actor, note: Note) -> memories.Fact:
    return memories.Fact(note.text, _make_aware(actor, note.occurred_at), note.source)


def _make_aware(actor: Actor, moment: datetime | None) -> datetime | None:
    return moment.replace(tzinfo=actor.user.zone) if moment and timezone.is_naive(moment) else moment


def select_new(actor: Actor, soul: Soul, notes: Iterable[Note]) -> Iterator[Note]:
    """Yield the notes that are not memories yet. Storing a known one again would update and unarchive it."""
    for batch in split_batches(notes):
        known = memories.find_known(actor, soul, _mask_copies(actor, soul, batch))
        yield from (note for note, memory in zip(batch, known, strict=True) if memory is None)


def _mask_copies(actor: Actor, soul: Soul, notes: list[Note]) -> list[memories.Fact]:
    return [replace(make_fact(actor, note), text=masking.mask_copy(soul, note.text)) for note in notes]


def store(actor: Actor, attempt: Attempt[Import], notes: DiskList[Note]) -> None:
    left = islice(notes, attempt.row.stored, None)
    # One job for each batch would flood the queue. The embedding sweep handles batches after the first.
    with jobs.deduplicated():
        for batch in split_batches(left, lambda note: len(note.text), BATCH_CHARS):
            _store_batch(actor, attempt, batch)
    _create_links(actor, attempt, notes)
    if notes:
        jobs.enqueue("memory.tasks.index.embed", attempt.soul.owner_id, attempt.soul.pk)


def _store_batch(actor: Actor, attempt: Attempt[Import], notes: list[Note]) -> None:
    soul = attempt.soul
    facts = memories.prepare(soul, [make_fact(actor, note) for note in notes])
    masked = [
        replace(note, text=fact.text, source=fact.source) for note, fact in zip(notes, facts, strict=True)
    ]
    with attempt.step():
        erased_since = ErasedWords(actor.user, attempt.row.created_at, as_facts=True)
        kept = list(erased.cut_each(erased_since, masked))
        rows = memories.store_prepared(
            actor, soul, [make_fact(actor, note) for note in kept], origin=Memory.Origin.IMPORT
        )
        for note, row in zip(kept, rows, strict=True):
            state = {
                name: _make_aware(actor, v) if isinstance(v, datetime) else v
                for name, v in note.state.items()
            }
            if state:
                soul.memories.filter(pk=row.pk).update(**state)
        attempt.update(stored=attempt.row.stored + len(notes))


def _create_links(actor: Actor, attempt: Attempt[Import], notes: DiskList[Note]) -> None:
    wanted: dict[int | None, list[tuple[str, int]]] = defaultdict(list)
    for note in notes:
        if note.links:
            wanted[note.number] += note.links
    if not wanted:
        return
    numbers = {*wanted, *(target for links in wanted.values() for _, target in links)}
    ids: dict[int | None, int] = {}
    for batch in split_batches(note for note in notes if note.number in numbers):
        known = memories.find_known(actor, attempt.soul, _mask_copies(actor, attempt.soul, batch))
        ids |= {note.number: memory.pk for note, memory in zip(batch, known, strict=True) if memory}
        attempt.renew_lease()
    links = (
        Link(owner=actor.user, source_id=ids[source], kind=kind, target_id=ids[target], author=str(actor))
        for source, targets in wanted.items()
        for kind, target in targets
        if source in ids and target in ids and ids[source] != ids[target]
    )
    for rows in split_batches(links):
        with attempt.step():
            Link.objects.bulk_create(rows, ignore_conflicts=True)
