from datetime import time

from django.db import models
from django.db.models import F, Q

from identity.models import Owned, Soul
from memory.models import Memory, Session


class Heartbeat(Owned):
    """The owner's settings for a soul's background work. A soul without a row does none."""

    soul = models.OneToOneField(Soul, models.CASCADE, related_name="heartbeat")
    on = models.BooleanField(default=False)
    quiet_from = models.TimeField(null=True, default=time(22))
    quiet_until = models.TimeField(null=True, default=time(8))
    daily_cap = models.PositiveSmallIntegerField(default=3, help_text="Messages in one of the owner's days.")
    checked_at = models.DateTimeField(null=True, help_text="When a sweep last came by.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="quiet_hours_have_two_ends",
                condition=Q(quiet_from=None, quiet_until=None)
                | Q(quiet_from__isnull=False, quiet_until__isnull=False) & ~Q(quiet_from=F("quiet_until")),
            )
        ]

    def __str__(self) -> str:
        return f"Heartbeat of soul {self.soul_id}"


class Run(Owned):
    """One piece of background work: a heartbeat that found updates, or a question from the agent."""

    class Kind(models.TextChoices):
        HEARTBEAT = "heartbeat"
        QUESTION = "question"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        SILENT = "silent", "Stayed silent"
        STOPPED = "stopped"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="runs", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    given = models.TextField(blank=True, help_text="The digest, or the question.")
    topics = models.JSONField(default=list, help_text="Those of the digest.")
    text = models.TextField(blank=True, help_text="The message, or the report.")
    by_model = models.BooleanField(default=False, help_text="A language model wrote `text`.")
    note = models.TextField(blank=True, help_text="What did not go as usual. It quotes nothing.")
    erased = models.BooleanField(default=False)

    attempt = models.PositiveSmallIntegerField(default=0)
    held_until = models.DateTimeField(null=True, help_text="The end of its worker's lease.")
    model = models.TextField(blank=True, help_text="The one that was asked.")
    calls = models.PositiveSmallIntegerField(default=0, help_text="Requests made of the model.")
    tokens = models.PositiveBigIntegerField(default=0)
    estimated = models.BooleanField(default=False, help_text="Some tokens were counted from characters.")

    finished_at = models.DateTimeField(null=True)
    read_at = models.DateTimeField(null=True, help_text="By the owner.")
    dismissed_at = models.DateTimeField(null=True, help_text="By the agent, from its working memory.")

    class Meta:
        indexes = [
            models.Index(fields=["soul", "kind", "finished_at"]),
            models.Index(fields=["state"], condition=Q(finished_at=None), name="open_runs"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["soul"],
                condition=Q(kind="heartbeat", finished_at=None),
                name="one_heartbeat_at_a_time",
            ),
            models.CheckConstraint(
                name="only_open_runs_are_unfinished",
                condition=Q(state__in=["waiting", "running"], finished_at=None)
                | ~Q(state__in=["waiting", "running"]) & Q(finished_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def is_question(self) -> bool:
        return self.kind == self.Kind.QUESTION


class Told(Owned):
    """A record that a heartbeat has handled an update. It holds none of the update's text."""

    class Topic(models.TextChoices):
        REMINDER = "reminder"
        GOAL = "goal"
        PROPOSAL = "proposal"
        FINDING = "finding"
        VERDICT = "verdict"

    run = models.ForeignKey(Run, models.CASCADE, related_name="told")
    topic = models.CharField(max_length=16, choices=Topic)
    number = models.PositiveBigIntegerField(help_text="The id of the reminder, goal, proposal or finding.")
    since = models.DateTimeField(help_text="What made it news. A goal that goes stale again has another.")

    class Meta:
        verbose_name_plural = "told"
        constraints = [models.UniqueConstraint(fields=["topic", "number", "since"], name="told_once")]

    def __str__(self) -> str:
        return f"{self.topic} {self.number}"


class Source(Owned):
    """A memory that a question's run read, or the question's session. Both are null once that is erased."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="sources")
    memory = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Source {self.pk}"
