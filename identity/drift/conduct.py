"""How much a sentence sounds like a lapse and not like a lesson: a ridge regression on conduct.yaml."""

from functools import cache
from pathlib import Path

import numpy as np
import yaml

from identity.drift.claims import Claim, plain

_RIDGE = 0.5


def lapse(claim: Claim) -> float:
    """Above zero for a lapse. The examples score about 1 and -1."""
    features, weights = _features(claim), _weights()
    return sum(weights.get(feature, 0.0) for feature in features) / max(len(features), 1) ** 0.5


def _features(claim: Claim) -> list[str]:
    sides = [f"side{sign > 0:d}" for sign in claim.themes.values() if sign]
    return sorted({*claim.stems, *(f"{term.idea}{term.sign:+}" for term in claim.terms), *sides})


@cache
def _weights() -> dict[str, float]:
    examples = yaml.safe_load(Path(__file__).with_name("conduct.yaml").read_text(encoding="utf-8"))
    rows = [_features(Claim(plain(example[side]))) for example in examples for side in ("lapse", "lesson")]
    columns = {name: place for place, name in enumerate(sorted({name for row in rows for name in row}))}
    matrix = np.zeros((len(rows), len(columns)))
    for place, row in enumerate(rows):
        matrix[place, [columns[name] for name in row]] = len(row) ** -0.5
    dual = np.linalg.solve(matrix @ matrix.T + _RIDGE * np.eye(len(rows)), [1.0, -1.0] * len(examples))
    return dict(zip(columns, (dual @ matrix).round(6).tolist(), strict=True))
