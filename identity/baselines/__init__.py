"""A soul's baseline, its core values, and how far it has drifted from them."""

from identity.baselines.affirming import affirm, copy, found
from identity.baselines.assessments import Assessment, Standing, assess, standing

__all__ = ["Assessment", "Standing", "affirm", "assess", "copy", "found", "standing"]
