"""Find similar facts, for curation."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from identity.models import Soul
from inference.embeddings import embedder
from inference.embeddings.vectors import Vectors, normalise_rows
from memory.models import Embedding, Memory
from memory.search import hits, index

_BATCH = 32


def find_similar(soul: Soul, memories: Sequence[Memory], *, limit: int) -> dict[int, list[tuple[int, float]]]:
    """Find each fact's nearest other facts, with a similarity from 0 to 1: by vector, or else by words."""
    model = embedder.get_embedder()
    nearest: dict[int, list[tuple[int, float]]] = {memory.pk: [] for memory in memories}
    for start in range(0, len(memories), _BATCH):
        batch = memories[start : start + _BATCH]
        vectors = _load_mean_vectors(model, batch)
        with index.current(soul) as soul_index:
            if not soul_index.ids:
                break
            ids = soul_index.context.ids
            is_fact = soul_index.context.visible & ~soul_index.context.passages
            found = (
                soul_index.get_comparer(model).cosines(np.array(list(vectors.values()))) if vectors else ()
            )
            cosines = dict(zip(vectors, found, strict=True))
            for memory in batch:
                similarity = cosines.get(memory.pk)
                if similarity is None:
                    similarity = soul_index.keywords.measure_overlap(memory.text)
                elif np.isnan(similarity).any():
                    waiting = np.isnan(similarity)
                    similarity[waiting] = soul_index.keywords.measure_overlap(memory.text)[waiting]
                similarity[(ids == memory.pk) | ~is_fact] = 0
                rows = next(hits.iter_pages(similarity, limit), ())
                nearest[memory.pk] = [(int(ids[row]), float(similarity[row])) for row in rows]
    return nearest


def _load_mean_vectors(model: embedder.Embedder, memories: Sequence[Memory]) -> dict[int, Vectors]:
    """Return the mean of each memory's chunk vectors, for the memories that have vectors."""
    if not model.ready():
        return {}
    versions = {memory.pk: memory.version for memory in memories if model.understands(memory.text)}
    stored = Embedding.objects.filter(memory_id__in=versions, model=model.name, dimensions=model.dimensions)
    by_memory = defaultdict(list)
    for memory_id, version, vector in stored.values_list("memory_id", "version", "vector"):
        if version > versions[memory_id]:
            by_memory[memory_id].append(vector)
    return {pk: normalise_rows([np.mean(vectors, axis=0)])[0] for pk, vectors in by_memory.items()}
