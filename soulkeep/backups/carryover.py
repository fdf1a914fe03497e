"""Carry revocations across a restore, so that revoked access and erased data do not come back.

`collect` reads them before the rows are deleted, and `apply` enforces them on the backup's rows, in the same
transaction. Every `Revocation` is carried, even one about something that this backup lacks, since the next
backup to be restored may have it. For a new kind, write its rows and add a function to `_ENFORCERS`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from oauth2_provider.models import Grant, RefreshToken

from api.oauth import grants
from identity.accounts import accounts, revocations, tokens
from identity.models import AccountLink, AuditEntry, Token, User
from identity.models.accounts import Revocation
from memory.forgetting import after_restore
from memory.forgetting.traces import schedule_secure_delete
from soulkeep.backups import tables
from soulkeep.backups.account_data import rows

Kind = Revocation.Kind
_RIGHTS = ("is_active", "is_staff", "is_superuser")


@dataclass(frozen=True)
class Carryover:
    revocations: list[Revocation]
    open_links: set[str]
    """The hashes of the one-time links that have been neither used nor replaced."""
    live_refresh_tokens: set[str]
    """The hashes of the OAuth refresh tokens that have been neither used nor revoked."""
    account_entries: dict[str, list[AuditEntry]]
    """Audit entries about accounts, by the hash of the account."""


def collect() -> Carryover:
    entries = defaultdict(list)
    for entry in AuditEntry.objects.filter(soul=None).select_related("owner").order_by("pk"):
        entries[revocations.hash_account(entry.owner)].append(entry)
    return Carryover(
        [*Revocation.objects.all(), *_read_current_access()],
        set(AccountLink.objects.values_list("digest", flat=True)),
        set(RefreshToken.objects.filter(revoked=None).values_list("token_checksum", flat=True)),
        dict(entries),
    )


def _read_current_access() -> Iterator[Revocation]:
    for digest, at in Token.objects.values_list("digest", "revoked_at"):
        if at:
            yield Revocation(kind=Kind.TOKEN, digest=digest, at=at)
    for user in User.objects.all():
        digest, rights = revocations.hash_account(user), {name: getattr(user, name) for name in _RIGHTS}
        password = {"hash": user.password}
        yield Revocation(kind=Kind.PASSWORD, digest=digest, at=_get_password_time(user), values=password)
        yield Revocation(kind=Kind.ROLE, digest=digest, at=_get_role_time(user), values=rights)


def _get_password_time(user: User) -> datetime:
    """Return when the password was changed or, if that is unknown, when it was last known to be valid."""
    return user.password_changed_at or user.last_login or user.date_joined


def _get_role_time(user: User) -> datetime:
    return user.role_changed_at or user.date_joined


def apply(carried: Carryover) -> list[str]:
    """Enforce the revocations. Return a sentence for each way in which the result differs from the backup."""
    revocations.record(carried.revocations)
    notes = [note for enforce in _ENFORCERS for note in enforce()]
    notes += _end_spent_grants(carried.live_refresh_tokens)
    spent = [link.pk for link in AccountLink.objects.all() if link.digest not in carried.open_links]
    AccountLink.objects.filter(pk__in=spent).delete()
    _add_account_entries(carried.account_entries)
    return notes


def _list_revoked_accounts(kind: Revocation.Kind) -> Iterator[tuple[User, Revocation]]:
    found = {each.digest: each for each in Revocation.objects.filter(kind=kind)}
    for user in list(User.objects.order_by("pk")):
        if revocation := found.get(revocations.hash_account(user)):
            yield user, revocation


def _erase_accounts() -> Iterator[str]:
    erased = [user for user, _ in _list_revoked_accounts(Kind.ACCOUNT)]
    if erased:
        state = tables.State()
        for user in erased:
            schedule_secure_delete(user.pk)
            rows.delete(user, state)
        yield f"Accounts that stay erased: {len(erased):,}."


def _revoke_tokens() -> Iterator[str]:
    revoked = Revocation.objects.filter(kind=Kind.TOKEN)
    times = dict(revoked.values_list("digest", "at"))
    revived = Token.objects.filter(revoked_at=None, digest__in=revoked.values("digest"))
    for token in list(revived.select_related("soul").order_by("pk")):
        Token.objects.filter(pk=token.pk).update(revoked_at=times[token.digest])
        AuditEntry.objects.create(
            owner_id=token.owner_id,
            soul=token.soul,
            actor="a restore",
            verb=AuditEntry.Verb.TOKEN_REVOKED,
            subject=token.name,
        )
        yield f"The token {token.name} of {token.soul.slug} stays revoked."


def _end_spent_grants(live: set[str]) -> Iterator[str]:
    """End each OAuth grant whose refresh token was used since the backup, or it would work a second time."""
    Grant.objects.all().delete()
    for refresh_token in list(RefreshToken.objects.filter(revoked=None)):
        if refresh_token.token_checksum not in live:
            refresh_token.revoke()
    for token in list(grants.list_ended().order_by("pk")):
        tokens.revoke_grant(token, "a restore")
        yield f"The app {token.name} must be connected to {token.soul.slug} again."


def _keep_passwords() -> Iterator[str]:
    for user, latest in _list_revoked_accounts(Kind.PASSWORD):
        if latest.at >= _get_password_time(user) and latest.values["hash"] != user.password:
            User.objects.filter(pk=user.pk).update(
                password=latest.values["hash"], password_changed_at=latest.at
            )
            yield f"{user} keeps the password that was set after the backup."
        # The user's row has the password now, and a hash kept here would outlive the next change.
        latest.delete()


def _remove_roles() -> Iterator[str]:
    """Remove rights lost since the backup. Add none, since a restore may be meant to undo a grant."""
    for user, latest in _list_revoked_accounts(Kind.ROLE):
        lost = [name for name in _RIGHTS if getattr(user, name) and not latest.values[name]]
        if lost and latest.at >= _get_role_time(user):
            for name in lost:
                setattr(user, name, False)
            user.save(update_fields=lost)
            if "is_staff" in lost:
                user.groups.remove(accounts.get_moderators_group())
            yield f"{user} keeps the lower role: {accounts.describe_role(user)}."


def _erase_words() -> Iterator[str]:
    count = after_restore.erase_again()
    if count:
        yield f"Memories, messages and other records whose erased words stay erased: {count:,}."


_ENFORCERS: tuple[Callable[[], Iterator[str]], ...] = (
    _erase_accounts,
    _revoke_tokens,
    _keep_passwords,
    _remove_roles,
    _erase_words,
)


def _add_account_entries(carried: dict[str, list[AuditEntry]]) -> None:
    """Keep the accounts' audit entries, or a restore would hide that a password link was issued."""
    present = set(AuditEntry.objects.filter(soul=None).values_list("owner_id", "created_at", "verb"))
    AuditEntry.objects.bulk_create(
        AuditEntry(
            owner=user, created_at=entry.created_at, actor=entry.actor, verb=entry.verb, subject=entry.subject
        )
        for user in User.objects.order_by("pk")
        for entry in carried.get(revocations.hash_account(user), [])
        if (user.pk, entry.created_at, entry.verb) not in present
    )
