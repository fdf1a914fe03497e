from django.db import models

from identity.files import paths, roles
from identity.models.base import Owned
from identity.models.souls import Soul


class SelfFile(Owned):
    """A file of one soul. If `soul` is null, it is in the owner's shared layer."""

    soul = models.ForeignKey(Soul, models.CASCADE, null=True, related_name="files")
    path = models.CharField(max_length=paths.MAX_CHARS)
    key = models.CharField(max_length=paths.MAX_CHARS, help_text="The path as it is compared.")
    head = models.ForeignKey("Revision", models.RESTRICT, null=True, related_name="+")
    reviewed = models.ForeignKey(
        "Revision", models.RESTRICT, null=True, related_name="+", help_text="The last one that a person saw."
    )
    locked = models.BooleanField(
        default=False, help_text="Protected by the owner, beyond what its role says."
    )
    archived_at = models.DateTimeField(null=True)

    # Copied from the head revision on each write, so that listing files loads no content.
    revision = models.PositiveIntegerField(default=0)
    load = models.CharField(max_length=8)
    description = models.TextField(blank=True)
    chars = models.PositiveIntegerField(default=0)
    unreviewed_chars = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["soul", "key"], name="one_file_at_a_path"),
            models.UniqueConstraint(
                fields=["owner", "key"], condition=models.Q(soul=None), name="one_shared_file_at_a_path"
            ),
        ]

    def __str__(self) -> str:
        return self.path

    @property
    def role(self) -> roles.Role:
        return roles.get_role(self.path)

    @property
    def content(self) -> str:
        return self.head.content if self.head else ""

    @property
    def live_content(self) -> str:
        """Empty for a file that is new or archived."""
        return self.content if self.live_revision else ""

    @property
    def reviewed_content(self) -> str:
        return self.reviewed.content if self.reviewed else ""

    @property
    def live_revision(self) -> int | None:
        """The revision number that a write must give as its base. None for a new or archived file."""
        return self.revision if self.revision and not self.archived_at else None

    @property
    def protected(self) -> bool:
        return self.locked or self.role.protects

    @property
    def unreviewed(self) -> bool:
        return self.head_id != self.reviewed_id


class Revision(Owned):
    """A file's path and text after one change. Only `history_erasure` modifies a revision."""

    class Action(models.TextChoices):
        CREATED = "created"
        EDITED = "edited"
        RESTORED = "restored"
        RENAMED = "renamed"
        ARCHIVED = "archived"
        APPROVED = "approved"

    file = models.ForeignKey(SelfFile, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    path = models.CharField(max_length=paths.MAX_CHARS)
    content = models.TextField(blank=True)
    action = models.CharField(max_length=16, choices=Action)
    note = models.TextField(blank=True)
    author = models.CharField(max_length=200, help_text="A name, so that it outlives the account or token.")
    by_agent = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_revision_of_a_number")]

    def __str__(self) -> str:
        return f"{self.path}, revision {self.number}"
