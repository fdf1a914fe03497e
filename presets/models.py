from django.db import models

from identity.models import Owned, Soul


class Seed(Owned):
    """An owner's answers, the settings derived from them, and the files that were composed from both."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="seeds")
    derivation = models.JSONField()
    files = models.JSONField(help_text="By path, before any edit: the base against which later edits merge.")
    proposals = models.JSONField(default=dict, help_text="For a reseed, the id of each path's proposal.")

    def __str__(self) -> str:
        return f"Seed {self.pk}"


class Draft(Owned):
    """An unfinished run of the wizard: for a new soul, or to reseed `soul`."""

    soul = models.OneToOneField(Soul, models.CASCADE, null=True, related_name="+")
    answers = models.JSONField(default=dict)
    derivation = models.JSONField(null=True, help_text="Kept, so that what was previewed is what is created.")
    edits = models.JSONField(default=dict, help_text='By path: {"base", "content"}.')
    shares_private = models.BooleanField(default=False, help_text="A model's prompt has the private answers.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner"], condition=models.Q(soul=None), name="one_new_soul_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Draft {self.pk}"


class Tailoring(Owned):
    """An LLM's version of a draft's files, from a route or pasted by the owner."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        OUTDATED = "outdated"

    draft = models.OneToOneField(Draft, models.CASCADE, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    message = models.TextField(default="Waiting for the worker.")
    files = models.JSONField(default=dict)
    deadline = models.DateTimeField(null=True, help_text="Still running after this, its worker has died.")

    def __str__(self) -> str:
        return f"Tailoring {self.pk}"

    @property
    def in_progress(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)


class DataFile(models.Model):
    """A preset or a domain that an admin added."""

    kind = models.CharField(max_length=8, editable=False)
    slug = models.CharField(max_length=100, editable=False)
    text = models.TextField(blank=True)

    class Meta:
        verbose_name = "preset or domain"
        verbose_name_plural = "presets and domains"
        constraints = [models.UniqueConstraint(fields=["kind", "slug"], name="one_data_file_for_a_slug")]

    def __str__(self) -> str:
        return f"{self.kind} {self.slug}"
