import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from identity.models import Owned, Soul


class HistoryImport(Owned):
    """One import of past conversations. Their text waits in the data folder, and is never in this row."""

    class State(models.TextChoices):
        READING = "reading", "being read"
        PREVIEW = "preview", "waiting for you"
        RUNNING = "running", "being imported"
        DONE = "done", "imported"
        STOPPED = "stopped", "stopped"
        UNDOING = "undoing", "being removed"

    OPEN = (State.READING, State.RUNNING, State.UNDOING)
    """The states in which a process has work to do."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="history_imports")
    key = models.UUIDField(default=uuid.uuid4, help_text="Names its folder in the data folder.")
    state = models.CharField(max_length=16, choices=State, default=State.READING)
    sources = models.CharField(max_length=200, blank=True, help_text="The tools that it came from.")
    left_out = models.JSONField(default=list, help_text="The keys of what the owner left out.")
    uses_model = models.BooleanField(default=False, help_text="The `batch` route may read what it adds.")

    done = models.PositiveBigIntegerField(default=0, help_text="The progress of its state, out of `total`.")
    total = models.PositiveBigIntegerField(default=0)
    conversation_count = models.PositiveIntegerField(default=0, help_text="Those that it added to.")
    message_count = models.PositiveIntegerField(default=0)
    fact_count = models.PositiveIntegerField(default=0)
    masked_count = models.PositiveIntegerField(default=0)
    skipped_count = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True, help_text="Why it stopped.")

    attempt = models.PositiveIntegerField(default=0, help_text="Only the latest attempt may write.")
    failures = models.PositiveSmallIntegerField(default=0, help_text="Attempts since it last advanced.")
    held_until = models.DateTimeField(default=timezone.now, help_text="After this, no process is at it.")

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return f"{reverse('history', args=[self.soul.slug])}?import={self.pk}"

    @property
    def title(self) -> str:
        return f"{self}, from {self.sources}" if self.sources else str(self)

    @property
    def is_started(self) -> bool:
        return self.state not in (self.State.READING, self.State.PREVIEW)

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def percent(self) -> int:
        return min(100 * self.done // self.total, 100) if self.total else 0
