"""Save a soul's index in the database, in ranges of ids, so that a process can load it without a rebuild.

A segment is only a cache. It is deleted on any change to its text or vectors, and the memories that no
segment covers are read from their own rows.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import tzinfo

import numpy as np
from django.db.models import QuerySet

from identity.models import Soul
from inference.embeddings.embedder import Embedder
from memory.models import Embedding, IndexSegment, Memory
from memory.search import columns, vector_store
from memory.search.columns import Columns
from memory.search.context import Numbers
from memory.search.keywords import Keywords, Scores
from memory.search.postings import Postings
from memory.search.vector_store import QuantizedVectors, SoulVectors
from memory.store_lock import writing

MEMORIES_PER_SEGMENT = 2000
# Increment this whenever the same memory would get other terms or columns.
FORMAT = 1


@dataclass(frozen=True)
class Segment:
    columns: Columns
    postings: Postings
    lengths: Scores


def _list_usable(soul_id: int, zone: tzinfo) -> QuerySet[IndexSegment]:
    return IndexSegment.objects.filter(soul_id=soul_id, format=FORMAT, zone=str(zone))


def read(soul_id: int, zone: tzinfo) -> list[Segment]:
    fields = "records", "lengths", "terms", "starts", "documents"
    saved = _list_usable(soul_id, zone).values_list(*fields)
    found = [
        Segment(
            columns.from_bytes(records),
            Postings(terms.split(), np.frombuffer(starts, np.int64), np.frombuffer(documents, np.intc)),
            np.frombuffer(lengths, np.float32),
        )
        for records, lengths, terms, starts, documents in saved
    ]
    return sorted(found, key=lambda segment: segment.columns["ids"][0])


def load_vectors(into: SoulVectors, ids: Numbers, zone: tzinfo) -> None:
    """Add the vectors of the memories with these ids to `into`, from segments where possible."""
    if not into.reserve(len(ids)):
        return
    saved = _list_usable(into.soul_id, zone).filter(model=into.model, dimensions=into.dimensions)
    is_loaded = np.zeros(len(ids), np.bool_)
    rows = saved.values_list("first_id", "last_id", "labels", "codes", "scales")
    # Read unsorted and a few at a time, or the database would first copy all the segments.
    for first, last, labels, codes, scales in rows.iterator(4):
        is_loaded[ids.searchsorted(first) : ids.searchsorted(last, "right")] = True
        into.add(
            QuantizedVectors(
                np.frombuffer(labels, np.int64).reshape(2, -1),
                np.frombuffer(codes, np.int8).reshape(-1, into.dimensions),
                np.frombuffer(scales, np.float32),
            )
        )
    rest = ids[~is_loaded].tolist()
    for start in range(0, len(rest), MEMORIES_PER_SEGMENT):
        into.add_stored(
            _list_embeddings(rest[start : start + MEMORIES_PER_SEGMENT], into.model, into.dimensions)
        )


def _list_embeddings(ids: Collection[int], model: str, dimensions: int) -> QuerySet[Embedding]:
    return Embedding.objects.filter(memory_id__in=ids, model=model, dimensions=dimensions)


def drop(soul: Soul, memory_ids: Collection[int]) -> bool:
    """Delete the segments that hold any of these memories, and return whether any did.

    Call inside `writing`.
    """
    ids = np.array(sorted(memory_ids), np.int64)
    holding = [
        pk
        for pk, first, last in IndexSegment.objects.filter(soul=soul).values_list("pk", "first_id", "last_id")
        if ids.searchsorted(first) < ids.searchsorted(last, "right")
    ]
    IndexSegment.objects.filter(pk__in=holding).delete()
    return bool(holding)


def _list_current(soul: Soul, model: Embedder) -> QuerySet[IndexSegment]:
    usable = _list_usable(soul.pk, soul.owner.zone)
    return usable.filter(model=model.name, dimensions=model.dimensions) if model.state == "ready" else usable


def find_unsaved(soul: Soul, model: Embedder) -> Iterator[list[int]]:
    """Yield the memory ids of each missing segment. The newest memories wait until they fill a segment."""
    ids = Memory.with_hidden.filter(soul=soul).order_by("pk").values_list("pk", flat=True)
    after = 0
    for first, last in [*sorted(_list_current(soul, model).values_list("first_id", "last_id")), (None, None)]:
        min_size = 1 if first else MEMORIES_PER_SEGMENT
        before = ids.filter(pk__lt=first) if first else ids
        while first != after + 1:
            found = list(before.filter(pk__gt=after)[:MEMORIES_PER_SEGMENT])
            if len(found) < min_size:
                break
            yield found
            after = found[-1]
        after = last or 0


def save(soul: Soul, model: Embedder, ids: list[int]) -> None:
    """Build and save the segment of these memories, unless a memory or its vectors changed meanwhile."""
    rows, keywords = [row for batch in columns.read(ids) for row in batch], Keywords()
    for number, row in enumerate(rows):
        keywords.put(number, *row.words)
    postings, lengths = keywords.pack()
    records = columns.to_bytes(columns.build(rows, soul.owner.zone))
    stored = _list_embeddings(ids, model.name, model.dimensions)
    vector_ids = set(stored.values_list("pk", flat=True))
    vectors = list(vector_store.read(stored))
    with writing(soul):
        versions = Memory.with_hidden.filter(pk__in=ids).order_by("pk").values_list("pk", "version")
        if not rows or list(versions) != [(row.id, row.version) for row in rows]:
            return
        if vector_ids != set(stored.values_list("pk", flat=True)):
            return
        IndexSegment.objects.filter(soul=soul, first_id__lte=ids[-1], last_id__gte=ids[0]).delete()
        IndexSegment.objects.create(
            owner_id=soul.owner_id,
            soul=soul,
            first_id=ids[0],
            last_id=ids[-1],
            format=FORMAT,
            zone=str(soul.owner.zone),
            model=model.name,
            dimensions=model.dimensions,
            records=records,
            lengths=lengths.tobytes(),
            terms=" ".join(postings.terms),
            starts=postings.starts.tobytes(),
            documents=postings.documents.tobytes(),
            labels=np.hstack([each.labels for each in vectors]).tobytes() if vectors else b"",
            scales=b"".join(each.scales.tobytes() for each in vectors),
            codes=b"".join(each.codes.tobytes() for each in vectors),
        )
