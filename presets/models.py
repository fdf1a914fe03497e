from django.db import models

from identity.models import Owned, Soul


class Seed(Owned):
    """An owner's answers as they were read, and the files that were composed from them."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="seeds")
    derivation = models.JSONField()
    files = models.JSONField(help_text="By path, before any edit: the base against which later edits merge.")

    def __str__(self) -> str:
        return f"Seed {self.pk}"


class Draft(Owned):
    """A walk through the wizard that is not finished."""

    answers = models.JSONField(default=dict)
    derivation = models.JSONField(null=True, help_text="Kept, so that what was previewed is what is created.")
    edits = models.JSONField(default=dict, help_text='By path: {"base", "content"}.')

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner"], name="one_draft_for_an_owner")]

    def __str__(self) -> str:
        return f"Draft {self.pk}"
