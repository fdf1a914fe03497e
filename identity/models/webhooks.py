import uuid

from django.db import models
from django.utils import timezone

from identity.models.base import Owned
from identity.models.proposals import Proposal


class Webhook(models.Model):
    """The URL that is notified of new proposals. An installation has at most one."""

    URL_CHARS = 2000

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    url = models.CharField("address", max_length=URL_CHARS)
    sealed_secret = models.TextField(editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = "webhook"
        constraints = [models.CheckConstraint(name="one_webhook", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "The webhook"


class Delivery(Owned):
    """The webhook notification for one proposal, with its retry state."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="delivery")
    message_id = models.UUIDField(default=uuid.uuid4, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField("next attempt", null=True, default=timezone.now, db_index=True)
    delivered_at = models.DateTimeField("delivered", null=True)
    error = models.TextField("last error", blank=True)

    class Meta:
        verbose_name = "webhook delivery"
        verbose_name_plural = "webhook deliveries"

    def __str__(self) -> str:
        return f"Delivery of proposal {self.proposal_id}"

    @property
    def state(self) -> str:
        if self.delivered_at:
            return "delivered"
        return "waiting" if self.due_at else "failed"
