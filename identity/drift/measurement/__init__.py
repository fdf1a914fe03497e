"""Measure how much was removed, changed and added between two sets of texts, by wording and not meaning."""

from identity.drift.measurement.comparison import measure
from identity.drift.measurement.file_sentences import FileText
from identity.drift.measurement.results import ChangeKind, Drift, TextChange

__all__ = ["ADDITION_THRESHOLDS", "BUDGETS", "ChangeKind", "Drift", "FileText", "TextChange", "measure"]

BUDGETS = {"stable": 0.10, "adaptive": 0.25, "provisional": 0.40}
"""How much change each evolution model allows."""
ADDITION_THRESHOLDS = {"stable": 5, "adaptive": 15, "provisional": 30}
"""After how many added sentences each evolution model asks the owner to read them."""
