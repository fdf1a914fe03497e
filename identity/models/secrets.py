from django.db import models

from identity.models.base import Owned
from identity.models.souls import Soul


class Secret(Owned):
    """Text that was masked because it looked like a secret. Only the owner can see it."""

    TAG_CHARS = 10

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="secrets", db_index=False)
    tag = models.CharField(max_length=TAG_CHARS, help_text="As it stands in the mark.")
    sealed = models.TextField(blank=True, help_text="Encrypted. Empty once it is restored.")
    restored = models.BooleanField(default=False, help_text="It is no secret, and is not masked again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["soul", "tag"], name="one_secret_for_a_tag")]

    def __str__(self) -> str:
        return f"Secret #{self.tag}"
