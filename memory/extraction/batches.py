"""Store a session's facts in small batches, so that the write lock is held only briefly."""

from collections.abc import Iterator, Sequence

from identity.actors import Actor
from memory.extraction.facts import Extracted
from memory.memories import memories
from memory.memories.memories import Fact
from memory.models import Memory, Session
from memory.sessions import passages

BATCH_FACTS = 50
BATCH_CHARS = 12_000
PAUSE_SECONDS = 0.05
"""The pause between batches. A writer in another process polls for SQLite's lock, and must find it free."""


def split_batches(found: Sequence[Extracted]) -> Iterator[list[Extracted]]:
    batch: list[Extracted] = []
    chars = 0
    for each in found:
        if batch and (len(batch) == BATCH_FACTS or chars + len(each.text) > BATCH_CHARS):
            yield batch
            batch, chars = [], 0
        batch.append(each)
        chars += len(each.text)
    if batch:
        yield batch


def link_to_passages(session: Session, found: Sequence[Extracted]) -> list[Fact]:
    """Link each fact to the passage that holds its quote, or else to its message's first passage."""
    holders = passages.find_all_at([(each.message, each.message.text.find(each.quote)) for each in found])
    return [
        Fact(
            each.text,
            each.message.occurred_at,
            f"session {session.pk}",
            session.project,
            each.message,
            passage,
            each.quote or (passage.text if passage else ""),
        )
        for each, passage in zip(found, holders, strict=True)
    ]


def store(actor: Actor, session: Session, found: Sequence[Extracted]) -> list[Memory]:
    """Store one batch. Call it under the session's lock."""
    if not found:
        return []
    tied = link_to_passages(session, found)
    return memories.remember(actor, session.soul, tied, origin=Memory.Origin.EXTRACTION, session=session)
