from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from identity.scope import Role


class User(AbstractUser):
    time_zone = models.CharField(max_length=64, blank=True, help_text="Empty means UTC.")
    time_zone_guessed = models.BooleanField(
        default=False, editable=False, help_text="It is the machine's, until a browser reports one."
    )
    # A restore compares these times to keep the newer password and role, from the backup or the database.
    password_changed_at = models.DateTimeField(null=True, editable=False)
    role_changed_at = models.DateTimeField(null=True, editable=False)

    def set_password(self, raw_password: str | None) -> None:
        # Recorded here and not in a service, because Django's own forms and commands change passwords too.
        super().set_password(raw_password)
        self.password_changed_at = timezone.now()

    @property
    def role(self) -> Role:
        """What the account may do while it is active."""
        if not self.is_staff:
            return "owner"
        return "admin" if self.is_superuser else "moderator"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or "UTC")

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    @property
    def midnight(self) -> datetime:
        """The start of the user's day. Adding days gives other midnights, even across a clock change."""
        return datetime.combine(self.today, time.min, self.zone)


class AccountLink(models.Model):
    """A one-time link that creates an account or sets its password. Only its hash is kept."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first-admin"
        INVITATION = "invitation"
        PASSWORD = "password"

    purpose = models.CharField(max_length=16, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
    made_by = models.CharField(max_length=200, blank=True, help_text="For the audit entry of its use.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="only_password_links_name_a_user",
                condition=models.Q(purpose="password", user__isnull=False)
                | ~models.Q(purpose="password") & models.Q(user__isnull=True),
            )
        ]

    def __str__(self) -> str:
        return f"{self.purpose} link"


class Revocation(models.Model):
    """A record of something revoked or erased, so that restoring a backup does not bring it back.

    It holds no name, and outlives the row that it refers to.
    """

    class Kind(models.TextChoices):
        TOKEN = "token", "A revoked token"
        ACCOUNT = "account", "An erased account"
        PASSWORD = "password", "An account's latest password"
        ROLE = "role", "An account's latest role"
        ROW = "row", "What was erased from a row"
        WORDS = "words", "An erased sentence or message"
        CORRECTED = "corrected", "A sentence that a correction replaced"

    kind = models.CharField(max_length=16, choices=Kind)
    digest = models.CharField(max_length=64, help_text="A hash that identifies its subject in any backup.")
    at = models.DateTimeField()
    values = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_revocation_a_subject", fields=["kind", "digest"])]

    def __str__(self) -> str:
        return self.get_kind_display()
