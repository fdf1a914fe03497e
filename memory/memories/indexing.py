"""Keep a memory's digest, entity mentions and embeddings up to date when its text changes."""

import secrets
import unicodedata
from collections.abc import Sequence

from identity import jobs
from identity.models import Soul
from memory import bulk_writes
from memory.memories import entities
from memory.models import Embedding, Memory, Store
from textlib import digests


def compute_digest(text: str) -> str:
    """Hash a text, ignoring differences in spacing and in how accents are encoded."""
    return digests.hash_text(unicodedata.normalize("NFC", " ".join(text.split())))


def make_unique_digest() -> str:
    """Return a random digest, for a memory that is never deduplicated: a passage or a hidden memory."""
    return secrets.token_hex(16)


def index(soul: Soul, changed: Sequence[Memory]) -> None:
    """Update the mentions of the changed facts, and queue embedding. Call inside `writing`."""
    facts = [memory for memory in changed if not memory.is_passage]
    if facts:
        entities.update_mentions(soul, facts)
    if changed:
        queue_embedding(soul)


def queue_embedding(soul: Soul) -> None:
    jobs.enqueue("memory.tasks.index.embed", soul.owner_id, soul.pk)


def save_rewritten(store: Store, soul: Soul, memory: Memory) -> None:
    """Save a memory after some of its text was hidden, erased or restored. Call inside `writing`."""
    memory.digest = make_unique_digest()
    if not memory.is_passage and not memory.hidden:
        duplicates = soul.memories.filter(digest=compute_digest(memory.text), occurred_at=memory.occurred_at)
        if not duplicates.exclude(pk=memory.pk).exists():
            memory.digest = compute_digest(memory.text)
    memory.version = store.version
    memory.save()
    # Delete the old vectors, since a vector reveals the words that it was made from.
    Embedding.objects.filter(memory=memory).delete()
    index(soul, [memory])


def save_rewritten_passages(store: Store, soul: Soul, changed: Sequence[Memory]) -> None:
    """Do what `save_rewritten` does, for many passages at once."""
    for passage in changed:
        passage.version = store.version
    bulk_writes.update(changed, ["text", "hidden", "context", "context_speaker", "version"])
    for start in range(0, len(changed), bulk_writes.ROWS_PER_STATEMENT):
        batch = changed[start : start + bulk_writes.ROWS_PER_STATEMENT]
        Embedding.objects.filter(memory_id__in=[passage.pk for passage in batch]).delete()
    index(soul, changed)
