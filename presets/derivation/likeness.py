"""How near a text is in meaning to labelled examples, on a scale that does not depend on the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

Embed = Callable[[Sequence[str]], np.ndarray]
Examples = Mapping[str, Sequence[str]]


@lru_cache(maxsize=16)
def _vectors(embed: Embed, texts: tuple[str, ...]) -> np.ndarray:
    return np.asarray(embed(list(texts)))


def _labelled(examples: Examples, embed: Embed) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    labels = np.array([label for label, phrases in examples.items() for _ in phrases])
    vectors = _vectors(embed, tuple(phrase for phrases in examples.values() for phrase in phrases))
    return vectors, {label: vectors[labels == label] for label in examples if examples[label]}


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def to_nearest(texts: Sequence[str], examples: Examples, embed: Embed) -> list[dict[str, float]]:
    """For each text, its likeness to each label's nearest example.

    Models differ in how alike they find unrelated texts, so 0 is the likeness of a typical pair of
    examples under this model, and 1 is the same text.
    """
    if not texts:
        return []
    vectors, groups = _labelled(examples, embed)
    floor = float(np.median(vectors @ vectors.T))
    return [
        {label: (float((own @ row).max()) - floor) / max(1 - floor, 1e-3) for label, own in groups.items()}
        for row in np.asarray(embed(list(texts)))
    ]


def to_centre(texts: Sequence[str], examples: Examples, embed: Embed) -> list[dict[str, float]]:
    """For each text, its likeness to the middle of each label's examples, less what all labels share."""
    centres = {label: own.mean(axis=0) for label, own in _labelled(examples, embed)[1].items()}
    common = np.mean(list(centres.values()), axis=0)
    return [
        {label: float(_unit(centre - common) @ row) for label, centre in centres.items()}
        for row in _unit(np.asarray(embed(list(texts))) - common)
    ]
