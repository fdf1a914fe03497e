"""Comments on proposals, and the owner's dismissals of observations."""

from django.db import models

from identity.models.base import Owned
from identity.models.proposals import Observation, Proposal


class Comment(Owned):
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="comments")
    text = models.TextField()
    author = models.CharField(max_length=200, help_text="A name, so that it outlives the account or token.")
    by_agent = models.BooleanField()
    private = models.BooleanField(default=False, help_text="No moderator reads it.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment by {self.author} on proposal {self.proposal_id}"


class Dismissal(Owned):
    """Stops an observation, and similar ones, from being offered as a draft proposal."""

    observation = models.OneToOneField(Observation, models.CASCADE, related_name="dismissal")

    def __str__(self) -> str:
        return f"Dismissal of observation {self.observation_id}"
