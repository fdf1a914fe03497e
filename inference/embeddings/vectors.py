"""The vector type that every embedding model returns."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vectors = NDArray[np.float32]
# A text for health checks, which every working model can embed.
PROBE = "ready"


def normalise_rows(rows: Iterable[ArrayLike]) -> Vectors:
    """Stack vectors and scale each to length one, so that a dot product is a cosine."""
    matrix = np.array(list(rows), dtype=np.float32)
    if not matrix.size or not np.isfinite(matrix).all():
        raise ValueError("the model gave a vector that is empty or is not all numbers")
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), np.float32(1e-12))
