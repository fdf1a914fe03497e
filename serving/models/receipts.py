from django.db import models

from identity.models import Owned, Token


class Receipt(Owned):
    """The stored response to a POST with an `Idempotency-Key`, replayed if the request is repeated."""

    KEY_CHARS = 255

    token = models.ForeignKey(Token, models.CASCADE, related_name="+")
    key = models.CharField(max_length=KEY_CHARS)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    body = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "key"], name="one_receipt_for_a_key")]
        indexes = [models.Index(fields=["created_at"])]

    def __str__(self) -> str:
        return self.key
