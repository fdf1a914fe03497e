"""How close two texts are in meaning, where an embedder can tell."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from cachetools import LRUCache

from inference import embedder
from inference.local import DEFAULT_MODEL
from inference.vectors import Vectors

T = TypeVar("T")

MAX_TEXTS = 400
"""How many texts one measurement embeds. The rest are judged by their wording."""
# Models differ in how alike they find texts that have nothing in common. These show where that floor is.
_UNRELATED = ("The ferry leaves at noon.", "Copper conducts heat well.")

_vectors: LRUCache[tuple[str, str], Vectors] = LRUCache(maxsize=4_000)
_lock = threading.Lock()


class Meaning:
    """The embedder as one measurement uses it: in the order of asking, until its allowance is spent."""

    def __init__(self) -> None:
        self._model = embedder.current()
        self._taken: dict[str, Vectors] = {}
        self._floor = 0.0
        self.available = self._model.ready()
        if self._model.name != DEFAULT_MODEL:
            self._floor = min(self.between(*_UNRELATED) or 0.0, 0.9)

    def load(self, *texts: str) -> None:
        if not self.available or len(self._taken) >= MAX_TEXTS:
            return
        wanted = [text for text in dict.fromkeys(texts) if text not in self._taken]
        wanted = [text for text in wanted if self._model.understands(text)][: MAX_TEXTS - len(self._taken)]
        name = self._model.name
        with _lock:
            self._taken |= {text: _vectors[name, text] for text in wanted if (name, text) in _vectors}
        missing = [text for text in wanted if text not in self._taken]
        # The default model is quantised, so a vector would depend on the other texts in its batch.
        size = 1 if name == DEFAULT_MODEL else MAX_TEXTS
        for start in range(0, len(missing), size):
            self.attempt(partial(self._embed, missing[start : start + size]))

    def _embed(self, texts: list[str], model: embedder.Embedder) -> None:
        for text, vector in zip(texts, model.embed(texts), strict=True):
            with _lock:
                self._taken[text] = _vectors[model.name, text] = vector.copy()

    def attempt(self, work: Callable[[embedder.Embedder], T]) -> T | None:
        """Do something with the embedder, and do without it from now on if it fails."""
        try:
            return work(self._model) if self.available else None
        except embedder.Unavailable:
            self.available = False
            return None

    def vector(self, text: str) -> Vectors | None:
        if text not in self._taken:
            self.load(text)
        return self._taken.get(text) if self.available else None

    def between(self, one: str, other: str) -> float | None:
        """From 0 for unrelated texts to 1, or None if it cannot be told."""
        if (ours := self.vector(one)) is None or (theirs := self.vector(other)) is None:
            return None
        return min(max((float(ours @ theirs) - self._floor) / (1 - self._floor), 0.0), 1.0)
