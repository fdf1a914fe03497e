"""The results of a drift measurement."""

from dataclasses import dataclass
from enum import StrEnum


class ChangeKind(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    MOVED = "moved"
    """Used only for core values."""


@dataclass(frozen=True)
class TextChange:
    """One sentence or core value that was added, changed, removed or moved."""

    path: str
    kind: ChangeKind
    before: str
    after: str
    weight: float = 0.0
    """Its share of `Drift.change`, or of `Drift.growth` for an addition."""
    block: int | None = None
    """For an addition, the index of its block in the file. None in the frontmatter."""
    note: str = ""
    """An explanation, for a change that `before` and `after` do not show."""


@dataclass(frozen=True)
class Drift:
    change: float
    """The share of the earlier sentences that are removed or changed. Budgets limit this."""
    growth: float
    """What was added, relative to the earlier size."""
    changed: tuple[TextChange, ...]
    """Heaviest first."""
    added: tuple[TextChange, ...]
    """In the order of their files."""

    @property
    def shifts(self) -> tuple[TextChange, ...]:
        return self.changed + self.added
