from typing import Any

from django.db import models
from django.db.models.deletion import Collector

from identity.models import Owned, Soul
from memory.models import Memory, Message, Session


class Turn(Owned):
    """One user message, the memories that surfaced for it, and the reply."""

    class Effort(models.TextChoices):
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="turns", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="turns")
    closings = models.PositiveIntegerField(help_text="The session's, when this began. A close ends it.")
    message = models.ForeignKey(Message, models.CASCADE, related_name="turns")
    reply = models.OneToOneField(Message, models.CASCADE, null=True, related_name="answered")
    key = models.CharField(max_length=64, blank=True, help_text="The digest of its `Idempotency-Key`.")
    query = models.TextField(blank=True)
    effort = models.CharField(max_length=8, choices=Effort)
    by_hook = models.BooleanField(default=False)
    held_until = models.DateTimeField(null=True, help_text="The end of its lease, while it has the lock.")

    replayed = False
    """Whether this is the answer to a repeated request."""
    shown: list["Surfacing"] | None = None
    """The surfacings, set on a newly created turn to save a query."""

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["soul"],
                condition=models.Q(held_until__isnull=False, by_hook=False),
                name="one_turn_at_a_time",
            ),
            models.UniqueConstraint(
                fields=["session"],
                condition=models.Q(held_until__isnull=False),
                name="one_turn_at_a_time_in_a_session",
            ),
            models.UniqueConstraint(
                fields=["soul", "key"], condition=~models.Q(key=""), name="one_turn_for_a_key"
            ),
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"


def cascade_with_queries(collector: Collector, field: Any, surfacings: Any, using: str) -> None:
    """Cascade, and blank the queries of each session where the memory surfaced, since they may quote it."""
    turns = Turn.objects.filter(session__in=set(surfacings.values_list("turn__session", flat=True)))
    # Django takes a queryset here, and its stubs do not say so.
    collector.add_field_update(Turn._meta.get_field("query"), "", turns)  # type: ignore[arg-type]
    models.CASCADE(collector, field, surfacings, using)


class Surfacing(Owned):
    """A memory that a turn showed, or that its reply cited, or both."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="surfacings", db_index=False)
    memory = models.ForeignKey(Memory, cascade_with_queries, related_name="surfacings")
    place = models.PositiveSmallIntegerField(null=True, help_text="From 0; none if it was only cited.")
    age = models.PositiveSmallIntegerField(default=0, help_text="Turns since a message itself called for it.")
    later_than = models.PositiveSmallIntegerField(
        null=True, help_text="The place of an earlier memory on the same subject."
    )
    cited = models.BooleanField(default=False)

    class Meta:
        ordering = ["place"]
        constraints = [models.UniqueConstraint(fields=["turn", "memory"], name="one_surfacing_in_a_turn")]

    def __str__(self) -> str:
        return f"Memory {self.memory_id} in turn {self.turn_id}"
