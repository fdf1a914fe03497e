from django.db import models
from django.urls import reverse
from django.utils import timezone

from identity.models import Owned, Soul


class Session(Owned):
    NAME_CHARS = 500
    PRECIS_CHARS = 200

    class Author(models.TextChoices):
        AGENT = "agent", "written by the agent"
        MODEL = "model", "written by a language model"
        EXTRACT = "extract", "quoted from the messages"

    class Extractor(models.TextChoices):
        """What extracted a session's facts. Only sessions processed by release 0.2.0 have `RULES`."""

        RULES = "rules", "the built-in rules"
        MODEL = "model", "a language model"

    class Hides(models.TextChoices):
        """What an off-the-record request still covers."""

        REPLIES = "replies", "all until the user's next message"
        NEXT = "next", "that, and the user's next message with its replies"
        ALL = "all", "the whole session"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="sessions")
    key = models.CharField(max_length=NAME_CHARS, blank=True, help_text="The platform's own name for it.")
    project = models.CharField(max_length=NAME_CHARS, blank=True)
    tool = models.CharField(max_length=32, blank=True, help_text="The platform that opened it, if it said.")
    title = models.TextField(blank=True, default="", db_default="", help_text="An imported conversation's.")
    imported = models.BooleanField(
        default=False, db_default=False, help_text="It came from a history, and has not been resumed."
    )
    active_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    closings = models.PositiveIntegerField(default=0, help_text="How often it has closed.")
    closed_through = models.PositiveBigIntegerField(default=0, help_text="The last message when it last did.")

    summary = models.TextField(blank=True)
    precis = models.CharField(max_length=PRECIS_CHARS, blank=True)
    summary_by = models.CharField(max_length=16, choices=Author, blank=True)
    summary_at = models.DateTimeField(null=True)
    handoff = models.TextField(blank=True)
    handoff_at = models.DateTimeField(null=True)

    read_through = models.PositiveBigIntegerField(
        default=0, help_text="The last message whose facts are stored."
    )
    reading_due_at = models.DateTimeField(
        null=True, help_text="Set while messages wait to be read; in the future while a model is being asked."
    )
    reading_failures = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="How often in a row the route was unavailable."
    )
    extracted_by = models.CharField(max_length=16, choices=Extractor, blank=True)
    route_error = models.TextField(blank=True, help_text="Why the route did not read it.")

    needs_passages = models.BooleanField(default=False, help_text="Its messages were stored without them.")
    hides = models.CharField(max_length=8, choices=Hides, blank=True)
    last_hiding = models.ForeignKey("Hiding", models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(fields=["soul"], condition=models.Q(needs_passages=True), name="sessions_to_split"),
            models.Index(fields=["soul", "summary_at"]),
            models.Index(fields=["soul", "handoff_at"]),
            models.Index(fields=["active_at"], condition=models.Q(closed_at=None), name="open_sessions"),
            models.Index(
                fields=["reading_due_at"],
                condition=models.Q(reading_due_at__isnull=False),
                name="unread_sessions",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["soul", "key"], condition=~models.Q(key=""), name="one_session_for_a_key"
            )
        ]

    def __str__(self) -> str:
        return f"Session {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.soul.slug, self.pk])

    @property
    def status(self) -> str:
        return "closed" if self.closed_at else "open"

    @property
    def pending(self) -> bool:
        return self.reading_due_at is not None


class Message(Owned):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"
        SYSTEM = "system"
        TOOL = "tool"

    SPEAKERS = (Role.USER, Role.ASSISTANT)

    session = models.ForeignKey(Session, models.CASCADE, related_name="messages")
    role = models.CharField(max_length=16, choices=Role)
    text = models.TextField()
    occurred_at = models.DateTimeField()
    key = models.CharField(
        max_length=Session.NAME_CHARS, blank=True, help_text="The platform's own name for it."
    )
    requests_stored = models.PositiveIntegerField(
        null=True, help_text="Set while facts that it asks to have remembered wait: how many are stored."
    )
    history_import = models.ForeignKey(
        "HistoryImport", models.SET_NULL, null=True, db_index=False, related_name="messages"
    )

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(
                fields=["session"], condition=models.Q(requests_stored__isnull=False), name="waiting_requests"
            ),
            models.Index(
                fields=["history_import"],
                condition=models.Q(history_import__isnull=False),
                name="imported_messages",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["session", "key"], condition=~models.Q(key=""), name="one_message_for_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.text


class Reminder(Owned):
    TEXT_CHARS = 500

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="reminders")
    text = models.TextField()
    due_at = models.DateTimeField()
    by_owner = models.BooleanField()
    completed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.text
