"""How far one set of texts stands from another. Plain functions on plain values."""

from identity.drift.measuring import measure
from identity.drift.reading import sentences
from identity.drift.shifts import Drift, Kind, Shift

__all__ = ["BUDGETS", "Drift", "Kind", "Shift", "measure", "sentences"]

BUDGETS = {"stable": 0.10, "adaptive": 0.25, "provisional": 0.40}
"""How much change each evolution model allows."""
