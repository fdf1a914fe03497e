"""Reading the audit log, and writing its entries about accounts. `changes.record` writes the others."""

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
EXPORT_ROWS = 100_000
COLUMNS = {
    "time": "created_at",
    "owner": "owner__username",
    "soul": "soul__slug",
    "actor": "actor",
    "verb": "verb",
    "subject": "subject",
    "proposal": "proposal",
}
# What a spreadsheet takes for the start of a formula, in full width too.
_FORMULA = tuple("=+-@＝＋－＠")


def listing(actor: Actor, soul: Soul) -> QuerySet[AuditEntry]:
    """The soul's entries, with the changes that reached it through the shared layer."""
    actor.require_owner(soul)
    shared = Q(verb__startswith="file.", subject__istartswith="shared/", created_at__gte=soul.created_at)
    return AuditEntry.objects.filter(Q(soul=soul) | shared, owner_id=soul.owner_id).order_by("-pk")


def record_for_account(user: User, by: str, verb: AuditEntry.Verb, subject: str = "") -> None:
    # Whoever opens a link may be signed in as someone else, or not at all.
    with scope.on_behalf_of(user.pk):
        AuditEntry.objects.create(owner=user, actor=by, verb=verb, subject=subject)


def account_listing(actor: Actor) -> QuerySet[AuditEntry]:
    """The entries about the person's own account, newest first."""
    actor.require_person()
    # By time, since those that a restore carried over have new ids.
    return AuditEntry.objects.filter(owner=actor.user, soul=None).order_by("-created_at", "-pk")


def account_alerts(actor: Actor, after: datetime | None) -> QuerySet[AuditEntry]:
    """What someone else may have done to the person's account."""
    verbs = [Verb.LINK_MADE, Verb.LINK_USED, Verb.ROLE, Verb.ACCOUNT_RENAMED]
    entries = account_listing(actor).filter(verb__in=verbs).exclude(verb=Verb.ROLE, actor=FIRST_ADMIN_LINK)
    return entries.filter(created_at__gt=after) if after else entries


def everything(actor: Actor) -> QuerySet[AuditEntry]:
    actor.require_admin()
    with scope.all_owners():
        # The name of a private file can say as much as its text.
        private = Q(soul__isnull=False) & privacy.match_private_paths("subject")
        hidden = (private | privacy.OF_HIDDEN_PROPOSAL) & ~Q(owner=actor.user)
        return AuditEntry.objects.exclude(hidden).order_by("-pk")


def as_csv(entries: QuerySet[AuditEntry]) -> str:
    """Oldest first. Too many are refused, never cut."""
    if (count := entries.count()) > EXPORT_ROWS:
        raise TooLarge(
            f"An export may have {EXPORT_ROWS:,} entries, and this has {count:,}. Choose fewer days."
        )
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for time, *cells in entries.order_by("pk").values_list(*COLUMNS.values()).iterator():
        writer.writerow([time.astimezone(UTC).isoformat(), *map(_inert, cells)])
    return text.getvalue()


def _inert(value: object) -> str:
    cell = "" if value is None else str(value)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA) else cell
