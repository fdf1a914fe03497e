from django.db import models

from identity.models.base import Owned
from identity.models.proposals import Proposal
from identity.models.souls import Soul


class Opinion(Owned):
    """An LLM's review of a proposal or, if `proposal` is null, of all additions since the baseline."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="opinions")
    proposal = models.OneToOneField(Proposal, models.CASCADE, null=True, related_name="+")
    subject = models.CharField(max_length=64, help_text="A digest of the text that is to be read.")
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="When a worker should next take it.")
    attempts = models.PositiveSmallIntegerField(default=0)
    model = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    objections = models.JSONField(default=list, help_text="A later reading adds to them, and removes none.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["soul"], condition=models.Q(proposal=None), name="one_opinion_of_the_additions"
            )
        ]

    def __str__(self) -> str:
        return f"Opinion {self.pk}"

    @property
    def is_complete(self) -> bool:
        return self.state == self.State.DONE
