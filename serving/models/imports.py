import uuid

from django.db import models

from identity import limits
from identity.models import Owned, Soul


class Import(Owned):
    """A running or interrupted import. An import that ends normally deletes its row."""

    class State(models.TextChoices):
        RUNNING = "running"
        UNDOING = "undoing"
        UNDONE = "undone"
        FINISHED = "finished"
        STOPPED = "stopped"

    OPEN = (State.RUNNING, State.UNDOING)

    soul = models.ForeignKey(Soul, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=limits.MAX_NAME_CHARS, help_text="The soul's.")
    creates_soul = models.BooleanField()
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING)
    key = models.UUIDField(default=uuid.uuid4, help_text="Names its file of notes in the data folder.")
    total = models.PositiveIntegerField(help_text="The number of its notes.")
    stored = models.PositiveIntegerField(default=0)
    attempt = models.PositiveIntegerField(default=1, help_text="Only the latest attempt may write.")
    held_until = models.DateTimeField(help_text="After this, its process counts as dead.")

    def __str__(self) -> str:
        return self.name
