"""Embed memories in the background. The memories after the soul's cursor are pending."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from identity import jobs, scope
from identity.actors import Actor
from identity.models import Soul
from inference.embeddings import embedder
from inference.embeddings.embedder import Embedder
from inference.embeddings.vectors import Vectors
from memory.forgetting import marks
from memory.models import Embedding, EmbeddingCursor, Memory, Store
from memory.search import segments
from memory.store_lock import writing
from textlib import chunks, sentences

CHUNKS_PER_BATCH = 64
# An answer this short means little alone, so it is embedded together with the sentence before it.
SHORT_ANSWER_CHARS = 60
# After this long a run queues itself again, so that a large soul does not hold up the others.
RUN_SECONDS = 3

_TASK = "memory.tasks.index.embed"
_NO_VECTOR = np.zeros(1, np.float32)
_running_souls: set[int] = set()
_running_lock = threading.Lock()
# Each soul's store version when the sweep last found all of its segments saved.
_saved_through: dict[int, int] = {}


@dataclass(frozen=True)
class EmbeddingStatus:
    memories: int
    unindexed: int
    embedder: embedder.State
    model: str
    error: str


def get_status(actor: Actor, soul: Soul) -> EmbeddingStatus:
    actor.require_reader(soul)
    model = embedder.get_embedder()
    model.ready()
    unindexed = 0 if model.state == "off" else list_pending(soul, model).count()
    return EmbeddingStatus(soul.memories.count(), unindexed, model.state, model.name, model.error)


def _list_cursors(model: Embedder) -> QuerySet[EmbeddingCursor]:
    """Match dimensions too, the only sign that an endpoint serves another model under the same name."""
    cursors = EmbeddingCursor.objects.filter(model=model.name)
    return cursors.filter(dimensions=model.dimensions) if model.dimensions else cursors


def _build_after_cursor(version: int | OuterRef, after: int | OuterRef) -> Q:
    return Q(version__gte=version) & (Q(version__gt=version) | Q(pk__gt=after))


def list_pending(soul: Soul, model: Embedder) -> QuerySet[Memory]:
    version, after = _list_cursors(model).filter(soul=soul).values_list("version", "after").first() or (0, 0)
    return soul.memories.filter(_build_after_cursor(version, after)).order_by("version", "pk")


def list_refused(actor: Actor, soul: Soul) -> QuerySet[Memory]:
    """List the memories that the embedder refused in whole or in part, for their current text and model."""
    actor.require_reader(soul)
    refusals = Embedding.objects.filter(soul=soul, dimensions=0, model=embedder.get_embedder().name)
    return soul.memories.filter(pk__in=refusals.filter(version__gt=F("memory__version")).values("memory"))


def run(soul_id: int) -> None:
    """Embed a soul's pending memories, then save its segments, for a limited time.

    Queue another run for the rest.
    """
    model = embedder.get_embedder()
    soul = Soul.objects.filter(pk=soul_id, archived_at=None).select_related("owner").first()
    with _claim(soul_id) as claimed:
        if not (soul and claimed):
            return
        is_ready = model.ready_soon()
        deadline = time.monotonic() + RUN_SECONDS
        has_failed = False
        try:
            while is_ready and _embed_batch(soul, model) and time.monotonic() < deadline:
                pass
        except embedder.Unavailable:
            has_failed = True
        _save_segments(soul, model)
    if has_failed and model.state == "ready":
        # Leave the retry to the next sweep: another run now would repeat the request without a pause.
        return
    # Check after releasing the claim: a task that found the soul claimed has exited, and is not retried.
    has_pending = model.state == "ready" and list_pending(soul, model).exists()
    if has_pending or any(segments.find_unsaved(soul, model)):
        jobs.enqueue(_TASK, soul.owner_id, soul.pk)


def _save_segments(soul: Soul, model: Embedder) -> None:
    """Save each segment as soon as its memories have vectors, so that segments keep up with a long import."""
    deadline = time.monotonic() + RUN_SECONDS
    for ids in segments.find_unsaved(soul, model):
        if model.state == "ready" and list_pending(soul, model).filter(pk__range=(ids[0], ids[-1])).exists():
            return
        segments.save(soul, model, ids)
        if time.monotonic() > deadline:
            return


def drop_segments(soul: Soul, memory_ids: Collection[int]) -> None:
    """Delete the segments of memories whose text is hidden or erased, and queue a rebuild.

    Call inside `writing`.
    """
    if segments.drop(soul, memory_ids):
        jobs.enqueue(_TASK, soul.owner_id, soul.pk)


@contextmanager
def _claim(soul_id: int) -> Iterator[bool]:
    """Claim a soul among this process's threads, and yield whether that succeeded.

    The claim is in memory, so it ends if the worker dies. The cursor keeps other workers from saving twice.
    """
    with _running_lock:
        claimed = soul_id not in _running_souls
        _running_souls.add(soul_id)
    try:
        yield claimed
    finally:
        if claimed:
            _running_souls.remove(soul_id)


def _embed_batch(soul: Soul, model: Embedder) -> bool:
    """Save the next vectors and move the cursor in one transaction. Return whether anything was pending."""
    batch: list[tuple[int, int]] = []
    texts: dict[tuple[int, int], str] = {}
    earlier = Memory.with_hidden.filter(
        message=OuterRef("message"), kind=Memory.Kind.PASSAGE, pk__lt=OuterRef("pk")
    )
    rows = list_pending(soul, model).annotate(continues=Exists(earlier))
    # One request where possible, so that a failure throws away no vectors.
    size = min(CHUNKS_PER_BATCH, model.batch_size or CHUNKS_PER_BATCH)
    fields = "pk", "version", "text", "speaker", "context", "continues"
    for pk, version, *said in rows.values_list(*fields)[:size]:
        own = {(pk, number): chunk for number, chunk in enumerate(list_chunks(*said))}
        if batch and len(texts) + len(own) > size:
            break
        batch.append((pk, version))
        texts |= own
    if not batch:
        return False
    vectors, refused = _embed_texts(model, list(texts.values()))
    accepted = [chunk for position, chunk in enumerate(texts) if position not in refused]
    by_chunk = dict(zip(accepted, vectors, strict=True))
    made_by = {"owner_id": soul.owner_id, "model": model.name}
    dimensions = vectors.shape[1]
    with writing(soul) as store:
        # Meanwhile, a memory may have been corrected, erased or embedded elsewhere, or the model changed.
        still_pending = list(list_pending(soul, model).values_list("pk", "version")[: len(batch)])
        embedded = set(batch)
        done = list(takewhile(lambda entry: entry in embedded, still_pending))
        if done:
            ids = {pk for pk, _ in done}
            after, version = done[-1]
            Embedding.objects.filter(memory_id__in=ids).delete()
            segments.drop(soul, ids)
            Embedding.objects.bulk_create(
                Embedding(
                    soul=soul,
                    memory_id=pk,
                    passage=number,
                    version=store.version,
                    dimensions=dimensions if (pk, number) in by_chunk else 0,
                    vector=by_chunk.get((pk, number), _NO_VECTOR),
                    **made_by,
                )
                for pk, number in texts
                if pk in ids
            )
            EmbeddingCursor.objects.update_or_create(
                made_by | {"dimensions": dimensions, "version": version, "after": after}, soul=soul
            )
    return True


def _embed_texts(model: Embedder, texts: list[str]) -> tuple[Vectors, set[int]]:
    """Return the vectors of the texts that the model accepts, and the positions of the refused texts."""
    if not texts:
        return np.empty((0, model.dimensions), np.float32), set()
    try:
        return model.embed(texts), set()
    except embedder.Refused as refusal:
        return refusal.vectors, refusal.places


def list_chunks(text: str, speaker: str, context: str, continues: bool) -> list[str]:
    """List the texts to embed for a memory. `continues` is true for a message's passages after the first."""
    text = marks.strip(text)
    if not speaker:
        return list(chunks.split(text))
    # The assistant writes most of a conversation, and the opening of an answer says what the rest is about.
    if not text or (speaker == "assistant" and continues):
        return []
    if speaker == "user" and context and not continues and len(text) <= SHORT_ANSWER_CHARS:
        return [" ".join([*sentences.split(context)[-1:], text])]
    return [text]


def sweep() -> None:
    """Queue each soul that has pending memories or lacks a segment.

    After a change of model, every soul does.
    """
    model = embedder.get_embedder()
    with scope.all_owners():
        due = _find_unembedded(model) if model.ready_soon() else {}
        stores = Store.objects.filter(soul__archived_at=None)
        for soul_id, version in stores.values_list("soul_id", "version"):
            if soul_id in due or _saved_through.get(soul_id) == version:
                continue
            for soul in Soul.objects.filter(pk=soul_id).select_related("owner"):
                with jobs.log_failure("the segments of soul", soul_id):
                    if any(segments.find_unsaved(soul, model)):
                        due[soul_id] = soul.owner_id
                    else:
                        _saved_through[soul_id] = version
    for soul_id, owner_id in due.items():
        jobs.enqueue(_TASK, owner_id, soul_id)


def _find_unembedded(model: Embedder) -> dict[int, int]:
    """Map the id of each soul that has pending memories to its owner's id."""
    after_cursor = _build_after_cursor(OuterRef("version"), OuterRef("after"))
    later = Memory.objects.filter(after_cursor, soul=OuterRef("soul"))
    finished = _list_cursors(model).filter(~Exists(later)).values("soul")
    souls = Soul.objects.filter(Exists(Memory.objects.filter(soul=OuterRef("pk"))), archived_at=None)
    return dict(souls.exclude(pk__in=finished).values_list("pk", "owner_id"))
