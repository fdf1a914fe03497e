"""The record of what has been revoked, which every restore carries over and enforces.

A subject is known by a hash, never by an id alone: in another backup the same id may be another row.
"""

from collections.abc import Iterable
from datetime import UTC

from django.utils import timezone

from identity.models import User
from identity.models.accounts import Revocation
from textlib import digests

Kind = Revocation.Kind


def digest_account(user: User) -> str:
    """Not of the username, which an admin can change and a newcomer can take."""
    return digests.of_text(f"{user.pk} {user.date_joined.astimezone(UTC).isoformat()}")


def record(revocations: Iterable[Revocation]) -> None:
    """Of two about one subject, the later stays, and in a tie the one given last."""
    latest: dict[tuple[str, str], Revocation] = {}
    for each in (*Revocation.objects.all(), *revocations):
        key = each.kind, each.digest
        if key not in latest or each.at >= latest[key].at:
            latest[key] = each
    Revocation.objects.bulk_create(
        (Revocation(kind=it.kind, digest=it.digest, at=it.at, values=it.values) for it in latest.values()),
        update_conflicts=True,
        unique_fields=["kind", "digest"],
        update_fields=["at", "values"],
    )


def record_erasure(user: User) -> None:
    digest = digest_account(user)
    Revocation.objects.filter(digest=digest, kind__in=[Kind.PASSWORD, Kind.ROLE]).delete()
    Revocation.objects.get_or_create(kind=Kind.ACCOUNT, digest=digest, defaults={"at": timezone.now()})
