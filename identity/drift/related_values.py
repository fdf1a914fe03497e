"""Rank core values by how close their subject is to a sentence's, whether or not the two agree."""

from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from inference.embeddings import embedder
from inference.embeddings.cache import embed_cached
from inference.embeddings.vectors import Vectors

MAX_SHOWN = 3
"""How many values are shown beside a sentence. The others are one click away."""
MAX_EMBEDDED = 400
_COMPARED_CHARS = 600


def rank(sentences: Sequence[str], values: Sequence[str]) -> list[list[int]]:
    """For each sentence, list the indexes of `values`, closest first: by embedding, or else by spelling."""
    vectors = _embed([*sentences, *values]) if sentences and len(values) > 1 else {}
    orders = []
    for sentence in sentences:
        if all(text in vectors for text in (sentence, *values)):
            scores = [float(vectors[sentence] @ vectors[value]) for value in values]
        else:
            scores = [
                fuzz.token_set_ratio(sentence, value[:_COMPARED_CHARS], processor=utils.default_process)
                for value in values
            ]
        orders.append(sorted(range(len(values)), key=scores.__getitem__, reverse=True))
    return orders


def _embed(texts: Sequence[str]) -> dict[str, Vectors]:
    model = embedder.get_embedder()
    if len(texts) > MAX_EMBEDDED or not model.ready():
        return {}
    supported = [text for text in texts if model.understands(text)]
    try:
        return dict(zip(supported, embed_cached(model.embed, supported), strict=True))
    except embedder.Unavailable:
        return {}
