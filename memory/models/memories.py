from datetime import datetime

from django.db import models
from django.urls import reverse

from identity.models import Owned, Soul


class Store(Owned):
    """One soul's memories as a whole: the row that their writers lock, and the clock that they advance."""

    soul = models.OneToOneField(Soul, models.CASCADE, related_name="store")
    version = models.PositiveBigIntegerField(default=0)
    erased_version = models.PositiveBigIntegerField(
        default=0, help_text="An index older than this is dropped."
    )

    def __str__(self) -> str:
        return f"Store {self.pk}"


class Memory(Owned):
    SOURCE_CHARS = 500

    class Origin(models.TextChoices):
        AGENT = "agent", "remembered by the agent"
        OWNER = "owner", "added by the owner"
        EXTRACTION = "extraction", "extracted from a session"
        IMPORT = "import", "imported"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="memories")
    text = models.TextField()
    digest = models.CharField(max_length=64, help_text="Of the text as it is compared.")
    occurred_at = models.DateTimeField(null=True, help_text="As stated; never the time of an import.")
    source = models.CharField(max_length=SOURCE_CHARS, blank=True)
    origin = models.CharField(max_length=16, choices=Origin)
    session = models.ForeignKey("Session", models.SET_NULL, null=True, related_name="memories")
    version = models.PositiveBigIntegerField(help_text="The store's, when what search indexes last changed.")

    pinned = models.BooleanField(default=False)
    archived_at = models.DateTimeField(null=True)
    importance = models.FloatField(default=0.5, help_text="From 0 to 1, as it stood on `active_day`.")
    active_day = models.PositiveIntegerField(
        help_text="The owner's count of activity days when last reckoned."
    )
    accesses = models.PositiveIntegerField(default=0)
    citations = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "memories"
        indexes = [models.Index(fields=["soul", "version"])]
        constraints = [
            models.UniqueConstraint(
                fields=["soul", "digest", "occurred_at"], name="one_memory_of_a_text_and_date"
            ),
            models.UniqueConstraint(
                fields=["soul", "digest"],
                condition=models.Q(occurred_at=None),
                name="one_undated_memory_of_a_text",
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("memory", args=[self.soul.slug, self.pk])

    @property
    def date(self) -> datetime:
        return self.occurred_at or self.created_at


class Correction(Owned):
    """What a memory said before it was corrected."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="corrections")
    text = models.TextField()
    occurred_at = models.DateTimeField(null=True)
    author = models.CharField(max_length=200, help_text="Who corrected it.")

    def __str__(self) -> str:
        return self.text


class ActivityDay(Owned):
    """A day on which an owner used any of their souls. Time away does not age their memories."""

    date = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "date"], name="one_row_for_an_active_day")]

    def __str__(self) -> str:
        return self.date.isoformat()
