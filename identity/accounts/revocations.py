"""Record revocations, which every restore of a backup carries over and enforces.

What was revoked is identified by a hash, never by an id alone: in another backup the same id may be another
row.
"""

from collections.abc import Iterable
from datetime import UTC

from django.utils import timezone

from identity.models import User
from identity.models.accounts import Revocation
from textlib import digests

Kind = Revocation.Kind


def hash_account(user: User) -> str:
    """Hash the id and the join date. Not the username, which an admin can change and a new user can take."""
    return digests.hash_text(f"{user.pk} {user.date_joined.astimezone(UTC).isoformat()}")


def record(revocations: Iterable[Revocation]) -> None:
    """Store the revocations, keeping the latest for each kind and digest.

    In a tie, the last one given wins.
    """
    latest: dict[tuple[str, str], Revocation] = {}
    for each in (*Revocation.objects.all(), *revocations):
        key = each.kind, each.digest
        if key not in latest or each.at >= latest[key].at:
            latest[key] = each
    Revocation.objects.bulk_create(
        (
            Revocation(kind=row.kind, digest=row.digest, at=row.at, values=row.values)
            for row in latest.values()
        ),
        update_conflicts=True,
        unique_fields=["kind", "digest"],
        update_fields=["at", "values"],
    )


def record_erasure(user: User) -> None:
    digest = hash_account(user)
    Revocation.objects.filter(digest=digest, kind__in=[Kind.PASSWORD, Kind.ROLE]).delete()
    Revocation.objects.get_or_create(kind=Kind.ACCOUNT, digest=digest, defaults={"at": timezone.now()})
