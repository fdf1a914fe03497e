from django.db import models

from identity.models.base import Owned
from identity.models.files import Revision
from identity.models.souls import Soul


class Baseline(Owned):
    """A soul's protected files as its owner affirmed them. Drift is measured from the newest baseline."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="baselines")
    affirmed_by = models.CharField(
        max_length=200, blank=True, help_text="Empty for what the soul began with."
    )

    def __str__(self) -> str:
        return f"Baseline {self.pk}"


class BaselineFile(Owned):
    baseline = models.ForeignKey(Baseline, models.CASCADE, related_name="files")
    revision = models.ForeignKey(Revision, models.RESTRICT, related_name="+")

    def __str__(self) -> str:
        return f"Revision {self.revision_id} in baseline {self.baseline_id}"


class Marking(Owned):
    """Which passages were core values at one revision of a file. Later revisions inherit them."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="markings")
    revision = models.ForeignKey(Revision, models.RESTRICT, related_name="+")
    marked = models.JSONField(help_text="Each value's wording now, and as it was first marked or affirmed.")
    unmarked = models.JSONField(help_text="Passages that their heading would mark, but for the owner.")

    def __str__(self) -> str:
        return f"Marking {self.pk}"


class Reading(Owned):
    """A cached drift measurement for one point of the plot. It can always be computed again."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="readings")
    digest = models.CharField(max_length=64, help_text="Of all that went into the measure.")
    change = models.FloatField()
    growth = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["soul", "digest"], name="one_reading_of_a_state")]

    def __str__(self) -> str:
        return f"{self.change:.0%} change, {self.growth:.0%} growth"
