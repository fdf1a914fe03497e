"""A soul's baseline, its core values, and how far it has drifted from them."""

from identity.drift.assessments import Assessment, DriftStatus, assess, get_status
from identity.drift.set_baseline import affirm, copy_baselines, create_first_baseline

__all__ = [
    "Assessment",
    "DriftStatus",
    "affirm",
    "assess",
    "copy_baselines",
    "create_first_baseline",
    "get_status",
]
