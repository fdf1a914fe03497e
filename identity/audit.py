"""Read and export the audit log, and record account events. `transactions.record` records a soul's events."""

import csv
import io
from datetime import UTC, datetime

from django.db.models import Q, QuerySet

from identity import privacy, scope
from identity.actors import Actor
from identity.errors import TooLarge
from identity.models import AuditEntry, Soul, User

Verb = AuditEntry.Verb
FIRST_ADMIN_LINK = "the first admin's link"
MAX_EXPORT_ROWS = 100_000
COLUMNS = {
    "time": "created_at",
    "owner": "owner__username",
    "soul": "soul__slug",
    "actor": "actor",
    "verb": "verb",
    "subject": "subject",
    "proposal": "proposal",
}
# Characters that start a formula in a spreadsheet, including their full-width forms.
_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def list_for_soul(actor: Actor, soul: Soul) -> QuerySet[AuditEntry]:
    """List the soul's entries, including changes to the shared files that it inherits."""
    actor.require_owner(soul)
    shared = Q(verb__startswith="file.", subject__istartswith="shared/", created_at__gte=soul.created_at)
    return AuditEntry.objects.filter(Q(soul=soul) | shared, owner_id=soul.owner_id).order_by("-pk")


def record_for_account(user: User, by: str, verb: AuditEntry.Verb, subject: str = "") -> None:
    # Whoever opens a link may be signed in as someone else, or not at all.
    with scope.on_behalf_of(user.pk):
        AuditEntry.objects.create(owner=user, actor=by, verb=verb, subject=subject)


def list_for_account(actor: Actor) -> QuerySet[AuditEntry]:
    """List the entries about the person's own account, newest first."""
    actor.require_person()
    # Ordered by time, because entries that a restore carried over have new ids.
    return AuditEntry.objects.filter(owner=actor.user, soul=None).order_by("-created_at", "-pk")


def list_account_alerts(actor: Actor, after: datetime | None) -> QuerySet[AuditEntry]:
    """List the changes that someone else may have made to the person's account."""
    verbs = [Verb.LINK_MADE, Verb.LINK_USED, Verb.ROLE, Verb.ACCOUNT_RENAMED]
    entries = list_for_account(actor).filter(verb__in=verbs).exclude(verb=Verb.ROLE, actor=FIRST_ADMIN_LINK)
    return entries.filter(created_at__gt=after) if after else entries


def list_all(actor: Actor) -> QuerySet[AuditEntry]:
    """List all owners' entries for an admin, except those about others' private files and proposals."""
    actor.require_admin()
    with scope.all_owners():
        # The name of a private file can say as much as its text.
        private = Q(soul__isnull=False) & privacy.match_private_paths("subject")
        hidden = (private | privacy.OF_HIDDEN_PROPOSAL) & ~Q(owner=actor.user)
        return AuditEntry.objects.exclude(hidden).order_by("-pk")


def format_csv(entries: QuerySet[AuditEntry]) -> str:
    """Format the entries as CSV, oldest first. Too many entries are an error, never truncated."""
    count = entries.count()
    if count > MAX_EXPORT_ROWS:
        raise TooLarge(
            f"An export may have {MAX_EXPORT_ROWS:,} entries, and this has {count:,}. Choose fewer days."
        )
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for time, *cells in entries.order_by("pk").values_list(*COLUMNS.values()).iterator():
        writer.writerow([time.astimezone(UTC).isoformat(), *map(_escape_formula, cells)])
    return text.getvalue()


def _escape_formula(value: object) -> str:
    cell = "" if value is None else str(value)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_PREFIXES) else cell
