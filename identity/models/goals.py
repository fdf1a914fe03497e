from django.db import models

from identity.models.base import Owned
from identity.models.souls import Soul


class Goal(Owned):
    TITLE_CHARS = 500
    NEXT_STEP_CHARS = 2000

    class Status(models.TextChoices):
        ACTIVE = "active"
        DEFERRED = "deferred"
        DONE = "done"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="goals")
    title = models.CharField(max_length=TITLE_CHARS)
    next_step = models.CharField(max_length=NEXT_STEP_CHARS, blank=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE)
    position = models.PositiveIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title
