"""How far one set of texts stands from another. Plain functions on plain values."""

import re
from collections.abc import Mapping, Sequence

from identity.drift.shifts import Drift, Kind, Shift

__all__ = ["BUDGETS", "Drift", "Kind", "Shift", "measure", "sentences"]

BUDGETS = {"stable": 0.10, "adaptive": 0.25, "provisional": 0.40}


def sentences(markdown: str) -> list[str]:
    parts = (part.strip("-* ") for part in re.split(r"(?<=[.!?])\s+|\n", markdown))
    return [part for part in parts if part and not part.startswith("#")]


def measure(before: Mapping[str, str], after: Mapping[str, str], values: Sequence[str] = ()) -> Drift:
    old, new = ({s: path for path, text in side.items() for s in sentences(text)} for side in (before, after))
    share = 1 / max(len(old), 1)
    touched = tuple(value for value in values if any(s in old and s not in new for s in sentences(value)))
    core = {s for value in values for s in sentences(value)}
    gone = [Shift(path, Kind.REMOVED, s, "", share, s in core) for s, path in old.items() if s not in new]
    added = [Shift(path, Kind.ADDED, "", s, share, False) for s, path in new.items() if s not in old]
    return Drift(share * len(gone), share * len(added), share * len(gone), None, (*gone, *added), touched)
