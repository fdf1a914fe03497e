"""Which facts are like which, for curation."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from identity.models import Soul
from inference.embeddings import embedder
from inference.embeddings.vectors import Vectors, unit_rows
from memory.models import Embedding, Memory
from memory.search import hits, index

_BATCH = 32


def similar(soul: Soul, memories: Sequence[Memory], *, limit: int) -> dict[int, list[tuple[int, float]]]:
    """Each fact's nearest other facts, with a likeness from 0 to 1: by vector, or failing that by words."""
    model = embedder.current()
    nearest: dict[int, list[tuple[int, float]]] = {memory.pk: [] for memory in memories}
    for start in range(0, len(memories), _BATCH):
        batch = memories[start : start + _BATCH]
        vectors = _vectors(model, batch)
        with index.current(soul) as held:
            if not held.ids:
                break
            ids, is_fact = held.context.ids, held.context.visible & ~held.context.passages
            found = held.vectors(model).cosines(np.array(list(vectors.values()))) if vectors else ()
            cosines = dict(zip(vectors, found, strict=True))
            for memory in batch:
                likeness = cosines.get(memory.pk)
                if likeness is None:
                    likeness = held.keywords.overlap(memory.text)
                elif (waiting := np.isnan(likeness)).any():
                    likeness[waiting] = held.keywords.overlap(memory.text)[waiting]
                likeness[(ids == memory.pk) | ~is_fact] = 0
                rows = next(hits.pages(likeness, limit), ())
                nearest[memory.pk] = [(int(ids[row]), float(likeness[row])) for row in rows]
    return nearest


def _vectors(model: embedder.Embedder, memories: Sequence[Memory]) -> dict[int, Vectors]:
    """For each memory that has them, the mean of its chunks' vectors."""
    if not model.ready():
        return {}
    versions = {memory.pk: memory.version for memory in memories if model.understands(memory.text)}
    stored = Embedding.objects.filter(memory_id__in=versions, model=model.name, dimensions=model.dimensions)
    by_memory = defaultdict(list)
    for memory_id, version, vector in stored.values_list("memory_id", "version", "vector"):
        if version > versions[memory_id]:
            by_memory[memory_id].append(vector)
    return {pk: unit_rows([np.mean(vectors, axis=0)])[0] for pk, vectors in by_memory.items()}
