"""How near a text is in meaning to labelled examples, on a scale that does not depend on the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

Embed = Callable[[Sequence[str]], np.ndarray]
Examples = Mapping[str, Sequence[str]]

SHARPNESS = 2.0
SMOOTHING = 0.15


@lru_cache(maxsize=16)
def _vectors(embed: Embed, texts: tuple[str, ...]) -> np.ndarray:
    return np.asarray(embed(list(texts)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@lru_cache(maxsize=8)
def _fitted(embed: Embed, texts: tuple[str, ...], labels: tuple[str, ...]) -> tuple[np.ndarray, ...]:
    vectors = _vectors(embed, texts)
    common = vectors.mean(axis=0)
    known = _unit(vectors - common)
    targets = np.array([[label == name for name in dict.fromkeys(labels)] for label in labels], dtype=float)
    return common, known, np.linalg.solve(_kernel(known, known) + SMOOTHING * np.eye(len(known)), targets)


def _kernel(rows: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (rows @ known.T - 1))


def classified(texts: Sequence[str], examples: Examples, embed: Embed) -> list[dict[str, float]]:
    """For each text, about 1 for a label that it belongs to and about 0 for the rest.

    This is kernel ridge regression, fitted to the examples under the given model. Its scale comes from the
    labels, so a threshold on it carries over from one model to another.
    """
    if not texts:
        return []
    labels = tuple(label for label, phrases in examples.items() for _ in phrases)
    common, known, weights = _fitted(
        embed, tuple(p for phrases in examples.values() for p in phrases), labels
    )
    scores = _kernel(_unit(np.asarray(embed(list(texts))) - common), known) @ weights
    return [dict(zip(dict.fromkeys(labels), map(float, row), strict=True)) for row in scores]


def to_centre(texts: Sequence[str], examples: Examples, embed: Embed) -> list[dict[str, float]]:
    """For each text, its likeness to the middle of each label's examples, less what all labels share."""
    labels = np.array([label for label, phrases in examples.items() for _ in phrases])
    vectors = _vectors(embed, tuple(phrase for phrases in examples.values() for phrase in phrases))
    centres = {label: vectors[labels == label].mean(axis=0) for label in examples if examples[label]}
    common = np.mean(list(centres.values()), axis=0)
    return [
        {label: float(_unit(centre - common) @ row) for label, centre in centres.items()}
        for row in _unit(np.asarray(embed(list(texts))) - common)
    ]
