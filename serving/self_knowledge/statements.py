"""A statement about the agent, and those that are written down in advance."""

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
    """For a live fact, the same for a program to read."""


@cache
def written() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


def of_tier(tier: Tier) -> list[Statement]:
    return [Statement(tier, topic, text) for topic, text in written()[tier].items()]
