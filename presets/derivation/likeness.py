"""How near a text is in meaning to labelled examples, on a scale that does not depend on the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

Embed = Callable[[Sequence[str]], np.ndarray]


@lru_cache(maxsize=16)
def _examples(embed: Embed, texts: tuple[str, ...]) -> tuple[np.ndarray, float]:
    vectors = np.asarray(embed(list(texts)))
    return vectors, float(np.median(vectors @ vectors.T))


def likeness(
    texts: Sequence[str], examples: Mapping[str, Sequence[str]], embed: Embed, nearest: int = 1
) -> list[dict[str, float]]:
    """For each text, its likeness to each label's nearest examples.

    Models differ in how alike they find unrelated texts, so 0 is the likeness of a typical pair of
    examples under this model, and 1 is the same text.
    """
    labels = np.array([label for label, phrases in examples.items() for _ in phrases])
    if not texts or not len(labels):
        return [{} for _ in texts]
    vectors, floor = _examples(embed, tuple(phrase for phrases in examples.values() for phrase in phrases))
    scores = (np.asarray(embed(list(texts))) @ vectors.T - floor) / max(1 - floor, 1e-3)
    return [
        {
            label: float(np.sort(row[labels == label])[-nearest:].mean())
            for label in examples
            if examples[label]
        }
        for row in scores
    ]
