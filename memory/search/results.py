"""The filters and results of a search."""

from dataclasses import dataclass, field
from datetime import datetime

from memory.models import Memory


@dataclass(frozen=True)
class Filters:
    """`since` and `until` are both inclusive, and apply to a memory's stated date, else to its creation."""

    since: datetime | None = None
    until: datetime | None = None
    entity_id: int | None = None
    source: str | None = None
    archived: bool | None = None
    kind: str | None = None
    project: str | None = None
    """This project's memories rank first. Those of other projects are still found."""


@dataclass(frozen=True)
class Hit:
    """`score` orders the hits of one search, and cannot be compared across searches."""

    memory: Memory
    score: float
    superseded_by: int | None = None
    why: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    notice: str = ""
