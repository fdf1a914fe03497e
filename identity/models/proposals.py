from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from identity.files import paths
from identity.models.base import Owned
from identity.models.files import Revision, SelfFile
from identity.models.souls import Soul


class Observation(Owned):
    soul = models.ForeignKey(Soul, models.CASCADE, related_name="observations")
    text = models.TextField()
    shared = models.BooleanField(default=False, help_text="The owner lets moderators read it.")

    def __str__(self) -> str:
        return self.text


class Proposal(Owned):
    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        CONFLICT = "conflict"

    OPEN = (Status.PENDING, Status.CONFLICT)
    """The statuses of proposals that still need a decision."""

    class Act(models.TextChoices):
        """An agent can propose only WRITE. The others are the owner's, and have `Step` rows and no text."""

        WRITE = "write"
        RENAME = "rename"
        ARCHIVE = "archive"
        UNPROTECT = "unprotect"
        SELF_SPACE = "self_space", "Switch self space"
        ROLLBACK = "rollback", "Return to an earlier moment"
        UNMARK = "unmark", "Unmark a core value"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="proposals")
    act = models.CharField(max_length=16, choices=Act, default=Act.WRITE)
    path = models.CharField(max_length=paths.MAX_CHARS)
    key = models.CharField(max_length=paths.MAX_CHARS)
    base = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    content = models.TextField(blank=True)
    reason = models.TextField()
    author = models.CharField(max_length=200)
    observations: "models.ManyToManyField[Observation, Evidence]" = models.ManyToManyField(
        Observation, through="Evidence", related_name="proposals"
    )
    by_person = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    quotes_private = models.BooleanField(
        default=False, help_text="It repeats an observation that is not shared, so no moderator sees it."
    )
    group = models.BigIntegerField(
        null=True, db_index=True, help_text="The id of the first of the proposals that were sent together."
    )
    first_meeting = models.BooleanField(default=False, help_text="Its group is a first meeting.")
    owner_only = models.BooleanField(
        default=False,
        help_text="It may repeat private words, so the owner decides before a moderator sees it.",
    )
    released = models.BooleanField(
        default=False, help_text="The owner let moderators see its text. Its reason is in an earlier text."
    )
    shared = models.BooleanField(default=False, help_text="It touches the shared layer.")
    self_space = models.BooleanField(null=True, help_text="What it switches self space to, if it does.")
    moment = models.DateTimeField(null=True, help_text="What a rollback returns to.")

    first_approver = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="Where two must approve.",
    )
    first_seal = models.CharField(max_length=100, blank=True, help_text="What the first approver saw.")

    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    decided_at = models.DateTimeField("decided", null=True)
    decided_by = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True, help_text="What the reviewer told the agent.")
    edited = models.BooleanField(default=False, help_text="The reviewer changed the text before approving.")
    result = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    taken_back_at = models.DateTimeField(null=True, help_text="When its file went back to a text without it.")

    class Meta:
        indexes = [models.Index(fields=["status", "owner"]), models.Index(fields=["soul", "decided_at"])]
        constraints = [
            models.CheckConstraint(
                name="only_approved_texts_have_a_result",
                condition=models.Q(status="approved", act="write", result__isnull=False)
                | ~models.Q(status="approved", act="write") & models.Q(result__isnull=True),
            )
        ]

    def __str__(self) -> str:
        return f"Proposal {self.pk} for {self.path or self.get_act_display().lower()}"

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])

    def get_group_url(self) -> str:
        """Return the URL of the proposal's group, or of the proposal if it has no group."""
        return reverse("proposal-group", args=[self.group]) if self.group else self.get_absolute_url()

    @cached_property
    def own_reason(self) -> str:
        """The reason as the owner and agent see it. Lists get it from `privacy.select_own_reason`."""
        kept = self.earlier_texts.filter(private=True).order_by("pk").last() if self.released else None
        return kept.reason if kept else self.reason

    @property
    def is_meeting_open(self) -> bool:
        return self.first_meeting and self.soul.first_meeting

    @property
    def shown_path(self) -> str:
        return paths.get_display_path(self.path, self.soul.self_space)

    @property
    def title(self) -> str:
        if self.is_text:
            return self.shown_path
        if self.act == self.Act.UNMARK:
            return f"{self.get_act_display()} in {self.shown_path}"
        switch = "on" if self.self_space else "off"
        subject = switch if self.act == self.Act.SELF_SPACE else self.shown_path
        return f"{self.get_act_display()} {subject}".rstrip()

    @property
    def is_text(self) -> bool:
        return self.act == self.Act.WRITE

    @property
    def out_of_use(self) -> bool:
        return paths.get_served_path(self.path, self.soul.self_space) is None

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def in_conflict(self) -> bool:
        return self.status == self.Status.CONFLICT

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


class EarlierText(Owned):
    """A proposal's text before its author revised it, or a first approver edited it."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="earlier_texts")
    base = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    content = models.TextField(blank=True)
    reason = models.TextField()
    replaced_by = models.CharField(max_length=200)
    private = models.BooleanField(default=False, help_text="No moderator reads it.")

    def __str__(self) -> str:
        return f"An earlier text of proposal {self.proposal_id}"


class Step(Owned):
    """The resulting state of one file in a proposal that is not a write, such as a rename or rollback."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="steps")
    file = models.ForeignKey(SelfFile, models.RESTRICT, null=True, related_name="+")
    base = models.ForeignKey(
        Revision, models.RESTRICT, null=True, related_name="+", help_text="The file's head before the act."
    )
    path = models.CharField(max_length=paths.MAX_CHARS)
    key = models.CharField(max_length=paths.MAX_CHARS)
    content = models.TextField(null=True, help_text="Null keeps the text.")  # noqa: DJ001
    archived = models.BooleanField(default=False)
    locked = models.BooleanField(null=True, help_text="Null keeps the protection.")

    def __str__(self) -> str:
        return self.path


class Evidence(Owned):
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["proposal", "observation"], name="evidence_cited_once")
        ]

    def __str__(self) -> str:
        return f"Observation {self.observation_id} for proposal {self.proposal_id}"
