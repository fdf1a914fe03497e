"""What a measurement finds."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    ADDED = "added"
    REWORDED = "reworded"
    REMOVED = "removed"
    WEAKENED = "weakened"
    REVERSED = "reversed"
    CANCELLED = "cancelled"
    """An added sentence undoes one that stays."""
    SUSPECTED = "suspected"
    """An added sentence may do that."""


@dataclass(frozen=True)
class Shift:
    path: str
    kind: Kind
    before: str
    after: str
    weight: float
    """What it adds to `change`, or to `growth` if it is an addition."""
    core: bool


@dataclass(frozen=True)
class Drift:
    change: float
    """The share of the earlier character that is removed, weakened or reversed. Budgets limit this."""
    growth: float
    """What was added, relative to the earlier size."""
    wording: float
    meaning: float | None
    """The two distances, from 0 to 1. There is none by meaning without an embedder."""
    shifts: tuple[Shift, ...]
    """Heaviest first."""
    values_touched: tuple[str, ...]
    values_changed: tuple[str, ...]
    """Those of them of which more than a suspicion says so."""
