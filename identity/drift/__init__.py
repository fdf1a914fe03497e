"""A soul's baseline, its core values, and how far it has drifted from them."""

from identity.drift.assessments import Assessment, Standing, assess, standing
from identity.drift.set_baseline import affirm, copy, found

__all__ = ["Assessment", "Standing", "affirm", "assess", "copy", "found", "standing"]
