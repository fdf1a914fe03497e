"""The `Statement` type, and the fixed statements in statements.yaml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

Tier = Literal["design", "live", "uncertain"]


@dataclass(frozen=True)
class Statement:
    tier: Tier
    topic: str
    text: str
    value: Any = None
    """A live fact in machine-readable form."""


@cache
def load() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def list_by_tier(tier: Tier) -> list[Statement]:
    return [Statement(tier, topic, text) for topic, text in load()[tier].items()]
