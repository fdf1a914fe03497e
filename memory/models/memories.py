from datetime import datetime
from typing import ClassVar, Self

from django.db import models
from django.urls import reverse

from identity.models import Owned, Soul
from identity.models.base import ScopedManager


class Store(Owned):
    """One row for each soul, which writers of its memories lock, and whose version they increment."""

    soul = models.OneToOneField(Soul, models.CASCADE, related_name="store")
    version = models.PositiveBigIntegerField(default=0)
    erased_version = models.PositiveBigIntegerField(
        default=0, help_text="An index older than this is dropped."
    )

    def __str__(self) -> str:
        return f"Store {self.pk}"


class VisibleManager(ScopedManager["Memory"]):
    def get_queryset(self) -> models.QuerySet["Memory"]:
        return super().get_queryset().filter(hidden=False)


class Memory(Owned):
    """A fact that someone judged worth keeping, or a passage of a conversation, word for word."""

    SOURCE_CHARS = 500

    class Kind(models.TextChoices):
        FACT = "fact"
        PASSAGE = "passage"

    class Origin(models.TextChoices):
        AGENT = "agent", "remembered by the agent"
        OWNER = "owner", "added by you"
        EXTRACTION = "extraction", "found in a conversation"
        IMPORT = "import", "imported"
        CONVERSATION = "conversation", "said in a conversation"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="memories")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.FACT)
    text = models.TextField()
    digest = models.CharField(
        max_length=64, help_text="Of a fact's text as it is compared; otherwise random."
    )
    occurred_at = models.DateTimeField(null=True, help_text="As stated; never the time of an import.")
    source = models.CharField(max_length=SOURCE_CHARS, blank=True)
    origin = models.CharField(max_length=16, choices=Origin)
    session = models.ForeignKey("Session", models.SET_NULL, null=True, related_name="memories")
    history_import = models.ForeignKey(
        "HistoryImport", models.SET_NULL, null=True, db_index=False, related_name="facts"
    )
    version = models.PositiveBigIntegerField(help_text="The store's, when what search indexes last changed.")

    project = models.CharField(max_length=500, blank=True)
    message = models.ForeignKey(
        "Message", models.SET_NULL, null=True, related_name="memories", help_text="Where it was said."
    )
    speaker = models.CharField(max_length=16, blank=True, help_text="A passage's: user or assistant.")
    context = models.TextField(blank=True, help_text="Earlier words that a passage needs to be understood.")
    context_speaker = models.CharField(max_length=16, blank=True)
    passage = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="facts", help_text="The one that a fact came from."
    )
    quote = models.TextField(blank=True, help_text="The words of `message` that a fact came from.")

    hidden = models.BooleanField(default=False, help_text="All of its text has been moved to `HiddenText`.")
    pinned = models.BooleanField(default=False)
    archived_at = models.DateTimeField(null=True)
    importance = models.FloatField(default=0.5, help_text="From 0 to 1, as it stood on `active_day`.")
    active_day = models.PositiveIntegerField(
        help_text="The owner's count of activity days when last reckoned."
    )
    accesses = models.PositiveIntegerField(default=0)
    citations = models.PositiveIntegerField(default=0)

    objects: ClassVar[VisibleManager] = VisibleManager()
    with_hidden: ClassVar[ScopedManager[Self]] = ScopedManager()

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["soul", "version"]),
            models.Index(fields=["soul", "kind"]),
            models.Index(
                fields=["history_import"],
                condition=models.Q(history_import__isnull=False),
                name="imported_facts",
            ),
        ]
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

    @property
    def is_passage(self) -> bool:
        return self.kind == self.Kind.PASSAGE

    @property
    def text_in_context(self) -> str:
        """What an agent is given."""
        if not self.context:
            return self.text
        if self.context_speaker == self.speaker:
            return f"{self.context} […] {self.text}"
        return (
            f"{self.context_speaker.capitalize()}: {self.context}\n{self.speaker.capitalize()}: {self.text}"
        )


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
