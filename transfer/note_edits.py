"""Turn an agent's edits to its platform's own notes into memories."""

from collections.abc import Iterator
from contextlib import suppress

from rapidfuzz import fuzz, process

from identity import masking
from identity.actors import Actor
from identity.errors import Conflict
from identity.models import Soul
from memory.memories import links, memories
from memory.memories.indexing import compute_digest
from memory.models import Memory
from textlib.alignment import find_changes
from transfer.importers import erased, remembering, splitting
from transfer.importers.plans import Note
from transfer.platforms.openclaw_notes import remove_bookkeeping

# How similar two notes must be, out of 100, for one to count as an edit of the other.
MIN_SIMILARITY_IN_PLACE = 50
MIN_SIMILARITY_ELSEWHERE = 85


def remember(actor: Actor, soul: Soul, name: str, before: str, text: str) -> str:
    """Store new notes as memories, and replace those of edited notes. Deleted notes' memories stay."""
    old, current = (
        splitting.split_note(name, remove_bookkeeping(each), name=name) for each in (before, text)
    )
    edited = list(_pair_edits(old, current))
    known = {note.text for note in old}
    new = erased.cut_notes(soul.owner, [note for note in current if note.text not in known])
    stored: dict[str, Memory] = {}
    for start in range(0, len(new), memories.MAX_BATCH_SIZE):
        batch = new[start : start + memories.MAX_BATCH_SIZE]
        saved = memories.remember(actor, soul, [remembering.make_fact(actor, note) for note in batch])
        stored |= {note.text: memory for note, memory in zip(batch, saved, strict=True)}
    for earlier, later in edited:
        if later.text in stored:
            _replace(actor, soul, earlier, stored[later.text])
    return f"New memories from {name}: {len(new)}."


def _pair_edits(old: list[Note], new: list[Note]) -> Iterator[tuple[Note, Note]]:
    """Pair each removed note with the note that replaced it."""
    old_texts, new_texts = [note.text for note in old], [note.text for note in new]
    still_there, known = set(new_texts), set(old_texts)
    # Compare notes without their headings, which would make any two notes of a section similar.
    added = {n: _get_body(note) for n, note in enumerate(new) if note.text not in known}
    for change in find_changes(old_texts, new_texts):
        removed = [note for note in old[change.start : change.end] if note.text not in still_there]
        in_place = {n: added[n] for n in range(change.new_start, change.new_end) if n in added}
        if len(removed) == len(in_place) == 1:
            yield removed[0], new[next(iter(in_place))]
            continue
        for note in removed:
            body = _get_body(note)
            match = process.extractOne(
                body, in_place, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY_IN_PLACE
            )
            match = match or process.extractOne(
                body, added, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY_ELSEWHERE
            )
            if match:
                yield note, new[match[2]]


def _get_body(note: Note) -> str:
    return note.text.partition("\n")[2] or note.text


def _replace(actor: Actor, soul: Soul, note: Note, successor: Memory) -> None:
    """Archive the note's memory instead of correcting it, since `_pair_edits` may have guessed wrong."""
    fact = remembering.make_fact(actor, note)
    same = memories.list_facts(actor, soul).filter(digest=compute_digest(masking.mask_copy(soul, fact.text)))
    if fact.occurred_at:
        same = same.filter(occurred_at=fact.occurred_at)
    for memory in same.filter(pinned=False).exclude(pk=successor.pk)[:1]:
        # Undoing an edit finds a link in the opposite direction, perhaps through other memories.
        for link in successor.links_in.filter(kind=links.Kind.SUPERSEDES, source=memory):
            links.remove(actor, soul, link.pk)
        with suppress(Conflict):
            links.add(actor, soul, successor.pk, links.Kind.SUPERSEDES, memory.pk)
        memories.set_archived(actor, soul, memory.pk, True)
