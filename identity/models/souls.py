import re
import uuid

from django.db import models
from django.urls import reverse

from identity import limits
from identity.models.base import Owned
from textlib.syntax import LINE_START


class Soul(Owned):
    class Evolution(models.TextChoices):
        STABLE = "stable"
        ADAPTIVE = "adaptive"
        PROVISIONAL = "provisional"

    class Policy(models.TextChoices):
        """Who must approve a change, in rising strictness."""

        EITHER = "either", "The owner or a moderator"
        OWNER = "owner", "The owner"
        MODERATOR = "moderator", "A moderator"
        BOTH = "both", "The owner and a moderator"

    name = models.CharField(max_length=limits.MAX_NAME_CHARS)
    slug = models.SlugField(unique=True, editable=False)
    self_space = models.BooleanField(default=True)
    evolution = models.CharField(max_length=16, choices=Evolution, default=Evolution.ADAPTIVE)
    policy = models.CharField("approved by", max_length=16, choices=Policy, default=Policy.EITHER)
    first_meeting = models.BooleanField(
        default=False, editable=False, help_text="Its bootstrap invites the agent to a first meeting."
    )
    importing = models.BooleanField(
        default=False, editable=False, help_text="An import is still creating it, so nobody can reach it."
    )
    archived_at = models.DateTimeField("archived", null=True, blank=True)
    stamp = models.UUIDField(
        default=uuid.uuid4, editable=False, help_text="Replaced by every change that a bootstrap could show."
    )

    class Meta:
        indexes = [models.Index(fields=["owner", "name"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("soul", args=[self.slug])


STATED_EVOLUTION = re.compile(rf"{LINE_START}( *evolution: *)({'|'.join(Soul.Evolution.values)})\b")
"""The line of the derivation record that sets `Soul.evolution`."""


class Token(Owned):
    """An agent's key to one soul. Only its hash is kept."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=limits.MAX_NAME_CHARS)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(max_length=4, help_text="The token's last characters, to recognise it by.")
    read_only = models.BooleanField(default=False)
    last_used_at = models.DateTimeField("last used", null=True)
    last_fetched_at = models.DateTimeField("last fetch", null=True)
    uses = models.JSONField(default=dict, editable=False, help_text="By tool: its last fetch and write.")
    revoked_at = models.DateTimeField("revoked", null=True)
    oauth_family = models.UUIDField(
        null=True, unique=True, editable=False, help_text="For an OAuth grant: its refresh tokens' family."
    )

    # These two describe the request that presented the token, and are not stored.
    tool: str = ""
    is_check: bool = False

    class Meta:
        verbose_name = "access token"

    def __str__(self) -> str:
        return self.name

    @property
    def access(self) -> str:
        return "revoked" if self.revoked_at else "read-only" if self.read_only else "read-write"
