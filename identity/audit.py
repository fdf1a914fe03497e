"""Reading the audit log. `changes.record` writes it."""

import csv
import io
from datetime import UTC

from django.db.models import Q, QuerySet

from identity import scope
from identity.actors import Actor
from identity.errors import TooLarge
from identity.models import AuditEntry, Soul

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


def everything(actor: Actor) -> QuerySet[AuditEntry]:
    actor.require_admin()
    with scope.all_owners():
        return AuditEntry.objects.order_by("-pk")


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
