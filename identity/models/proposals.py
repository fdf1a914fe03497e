from django.db import models
from django.urls import reverse

from identity import paths
from identity.models.base import Owned
from identity.models.files import Revision
from identity.models.souls import Soul


class Observation(Owned):
    soul = models.ForeignKey(Soul, models.CASCADE, related_name="observations")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Proposal(Owned):
    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        CONFLICT = "conflict"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="proposals")
    path = models.CharField(max_length=paths.MAX_CHARS)
    key = models.CharField(max_length=paths.MAX_CHARS)
    base = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")
    content = models.TextField(blank=True)
    reason = models.TextField()
    author = models.CharField(max_length=200)
    observations: "models.ManyToManyField[Observation, Evidence]" = models.ManyToManyField(
        Observation, through="Evidence", related_name="proposals"
    )
    flagged = models.BooleanField(default=False)

    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    decided_at = models.DateTimeField("decided", null=True)
    decided_by = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True, help_text="What the reviewer told the agent.")
    edited = models.BooleanField(default=False, help_text="The reviewer changed the text before approving.")
    result = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["status", "owner"]), models.Index(fields=["soul", "decided_at"])]
        constraints = [
            models.CheckConstraint(
                name="only_approved_proposals_have_a_result",
                condition=models.Q(status="approved", result__isnull=False)
                | ~models.Q(status="approved") & models.Q(result__isnull=True),
            )
        ]

    def __str__(self) -> str:
        return f"Proposal {self.pk} for {self.path}"

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.pk])

    @property
    def shown_path(self) -> str:
        return paths.shown(self.path, self.soul.self_space)

    @property
    def out_of_use(self) -> bool:
        return paths.served(self.path, self.soul.self_space) is None

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING


class Evidence(Owned):
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["proposal", "observation"], name="evidence_cited_once")
        ]

    def __str__(self) -> str:
        return f"Observation {self.observation_id} for proposal {self.proposal_id}"
