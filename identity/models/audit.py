from typing import Any, ClassVar, NoReturn

from django.db import models

from identity.models.base import Owned, ScopedManager
from identity.models.souls import Soul


class AppendOnlyError(TypeError):
    def __init__(self) -> None:
        super().__init__("The audit log is append-only. Its entries go only with their owner's account.")


class Entries(models.QuerySet["AuditEntry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError

    def delete(self) -> NoReturn:
        raise AppendOnlyError


class EntryManager(ScopedManager["AuditEntry"]):
    _queryset_class = Entries


class AuditEntry(Owned):
    """A record of who did what. It names the subject, and holds none of the subject's content."""

    class Verb(models.TextChoices):
        SOUL_CREATED = "soul.created", "created the soul"
        SOUL_COPIED = "soul.copied", "copied the soul from"
        SOUL_RENAMED = "soul.renamed", "renamed the soul to"
        SOUL_ARCHIVED = "soul.archived", "archived the soul"
        SOUL_RESTORED = "soul.restored", "brought back the soul"
        SELF_SPACE = "soul.self_space", "switched self space"
        POLICY = "soul.policy", "set the policy to"
        ROLLED_BACK = "soul.rolled_back", "returned the soul to"
        MEETING_STARTED = "soul.meeting_started", "began the first meeting"
        MEETING_FINISHED = "soul.meeting_finished", "finished the first meeting"
        MEETING_SKIPPED = "soul.meeting_skipped", "skipped the first meeting"
        FILE_CREATED = "file.created", "created"
        FILE_EDITED = "file.edited", "edited"
        FILE_RESTORED = "file.restored", "restored"
        FILE_RENAMED = "file.renamed", "renamed a file to"
        FILE_ARCHIVED = "file.archived", "archived"
        FILE_APPROVED = "file.approved", "applied a proposal to"
        FILE_PROTECTED = "file.protected", "protected"
        FILE_UNPROTECTED = "file.unprotected", "unprotected"
        FILE_REVIEWED = "file.reviewed", "kept the agent's changes to"
        FILE_UNDONE = "file.undone", "undid the agent's changes to"
        PROPOSAL_PENDING = "proposal.pending", "proposed a change to"
        PROPOSAL_HALF_APPROVED = "proposal.half_approved", "gave the first of two approvals for"
        PROPOSAL_CONFIRMED = "proposal.confirmed", "confirmed the flagged proposal for"
        PROPOSAL_APPROVED = "proposal.approved", "approved the proposal for"
        PROPOSAL_REJECTED = "proposal.rejected", "rejected the proposal for"
        PROPOSAL_WITHDRAWN = "proposal.withdrawn", "withdrew the proposal for"
        PROPOSAL_CONFLICT = "proposal.conflict", "overtook a proposal for"
        PROPOSAL_REVISED = "proposal.revised", "revised the proposal for"
        PROPOSAL_COMMENTED = "proposal.commented", "commented on the proposal for"
        BASELINE_AFFIRMED = "baseline.affirmed", "affirmed a new baseline"
        VALUE_MARKED = "value.marked", "marked a core value in"
        VALUE_UNMARKED = "value.unmarked", "unmarked a core value in"
        UNPROMPTED = "soul.unprompted", "switched unprompted work"
        REMINDER_EDITED = "reminder.edited", "edited reminder"
        REMINDER_REOPENED = "reminder.reopened", "reopened reminder"
        REMINDER_REMOVED = "reminder.removed", "removed reminder"
        IMPORT_STARTED = "import.started", "began importing past conversations:"
        IMPORT_REMOVED = "import.removed", "removed past conversations:"
        TOKEN_CREATED = "token.created", "created the token"
        TOKEN_REVOKED = "token.revoked", "revoked the token"
        ERASED = "record.erased", "erased"
        SECRET_RESTORED = "secret.restored", "restored a masked text in"
        HISTORY_ERASED = "file.history_erased", "erased words from the history of"
        ROLE = "account.role", "changed the role of"
        INVITED = "account.invited", "made an invitation link"
        ACCOUNT_CREATED = "account.created", "created the account"
        ACCOUNT_RENAMED = "account.renamed", "renamed the account"
        LINK_MADE = "account.link_made", "made a password link for"
        LINK_USED = "account.link_used", "set the password of"

    soul = models.ForeignKey(
        Soul,
        models.CASCADE,
        null=True,
        related_name="audit_entries",
        help_text="Null for the account itself.",
    )
    actor = models.CharField(max_length=200)
    verb = models.CharField(max_length=32, choices=Verb)
    subject = models.TextField(blank=True)
    proposal = models.ForeignKey("Proposal", models.RESTRICT, null=True, related_name="+")

    objects: ClassVar[EntryManager] = EntryManager()

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor} {self.get_verb_display()} {self.subject}"

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnlyError
        super().save(**{**kwargs, "force_insert": True})

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError
