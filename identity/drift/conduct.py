"""How much a sentence sounds like a lapse and not like a lesson: a ridge regression on conduct.yaml."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from identity.drift.claims import Claim, plain
from identity.drift.meaning import Meaning
from identity.drift.reading import Sentence
from inference.embedder import Embedder
from inference.vectors import Vectors

_RIDGE = 1.0


class _Fit(NamedTuple):
    weights: dict[str, float]
    direction: Vectors


def lapse(sentence: Sentence, meaning: Meaning) -> float:
    """Above zero for a lapse, and seldom far outside -1 to 1."""
    vector = meaning.vector(sentence.text)
    fit = meaning.attempt(_fit) if vector is not None else None
    features, weights = _features(sentence.claim), (fit or _fit(None)).weights
    by_words = sum(weights.get(feature, 0.0) for feature in features) / max(len(features), 1) ** 0.5
    return by_words + (float(fit.direction @ vector) if fit and vector is not None else 0.0)


def _features(claim: Claim) -> list[str]:
    sides = [f"side{sign > 0:d}" for sign in claim.themes.values() if sign]
    return sorted({*claim.stems, *(f"{term.idea}{term.sign:+}" for term in claim.terms), *sides})


@cache
def _fit(model: Embedder | None) -> _Fit:
    examples = yaml.safe_load(Path(__file__).with_name("conduct.yaml").read_text(encoding="utf-8"))
    labels = {example[side]: label for example in examples for side, label in (("lapse", 1), ("lesson", -1))}
    # A batch is padded to its longest text.
    texts = sorted(labels, key=len)
    rows = [_features(Claim(plain(text))) for text in texts]
    columns = {name: place for place, name in enumerate(sorted({name for row in rows for name in row}))}
    words = np.zeros((len(rows), len(columns)), dtype=np.float32)
    for place, row in enumerate(rows):
        words[place, [columns[name] for name in row]] = len(row) ** -0.5
    vectors = model.embed(texts) if model else words[:, :0]
    kernel = words @ words.T + vectors @ vectors.T + _RIDGE * np.eye(len(rows))
    dual = np.linalg.solve(kernel, [labels[text] for text in texts]).astype(np.float32)
    return _Fit(dict(zip(columns, (dual @ words).tolist(), strict=True)), dual @ vectors)
