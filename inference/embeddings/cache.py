"""An in-memory cache of embeddings, for short texts that are compared again and again.

Memories are not cached here: search stores their vectors in the database.
"""

import threading
from collections.abc import Callable, Sequence

import numpy as np
from cachetools import LRUCache

from inference.embeddings.vectors import Vectors

Embed = Callable[[Sequence[str]], Vectors]
"""A function that returns one row for each text, such as `Embedder.embed`."""

MAX_TEXTS = 10_000

_vectors: LRUCache[tuple[Embed, str], Vectors] = LRUCache(MAX_TEXTS)
_lock = threading.Lock()


def embed_cached(embed: Embed, texts: Sequence[str]) -> Vectors:
    """Return one row for each text, calling `embed` only for texts that it has not embedded before."""
    with _lock:
        found = {text: _vectors[embed, text] for text in texts if (embed, text) in _vectors}
    missing = [text for text in dict.fromkeys(texts) if text not in found]
    if missing:
        # Each row is copied, because a view would keep its whole batch in memory.
        found.update(zip(missing, map(np.array, embed(missing)), strict=True))
        with _lock:
            _vectors.update({(embed, text): found[text] for text in missing})
    return np.array([found[text] for text in texts])


def clear_cache() -> None:
    """Drop every cached text and vector. The cache does not record whose text it holds."""
    with _lock:
        _vectors.clear()
