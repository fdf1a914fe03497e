"""What a measurement finds."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    MOVED = "moved"
    """Only of a core value."""


@dataclass(frozen=True)
class Shift:
    path: str
    kind: Kind
    before: str
    after: str
    weight: float = 0.0
    """What it adds to `change`, or to `growth` if it is an addition."""
    block: int | None = None
    """For an addition, the number of its block in the file. One in the frontmatter has none."""
    note: str = ""
    """What happened, where the words do not show it."""


@dataclass(frozen=True)
class Drift:
    change: float
    """The share of the earlier sentences that are removed or changed. Budgets limit this."""
    growth: float
    """What was added, relative to the earlier size."""
    changed: tuple[Shift, ...]
    """Heaviest first."""
    added: tuple[Shift, ...]
    """In the order of their files."""

    @property
    def shifts(self) -> tuple[Shift, ...]:
        return self.changed + self.added
