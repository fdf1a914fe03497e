"""Remove deleted accounts from the automatic backups, by rewriting them: other owners still need them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.db import transaction

from identity.models import User
from soulkeep.backups import jobs, saving, staging, tables
from soulkeep.backups.account_data import rows
from soulkeep.backups.archive_format import Archive


@dataclass(frozen=True)
class ErasedAccount:
    id: int
    username: str
    date_joined: str

    def is_committed(self) -> bool:
        return not User.objects.filter(pk=self.id, date_joined=self.date_joined).exists()


def erase_later(user: User) -> None:
    jobs.add("account", user.pk, vars(ErasedAccount(user.pk, user.username, user.date_joined.isoformat())))


def rewrite(path: Path, accounts: Sequence[ErasedAccount], scratch: Path) -> None:
    if path.suffix == ".zip":
        with path.open("rb") as file:
            archive = Archive(file)
            with staging.staged(archive, scratch) as state:
                if _delete(accounts, state):
                    saving.save(path, overwrite=True, created_at=archive.manifest.created_at)
    else:
        with staging.use_sqlite_file(path):
            _delete(accounts, tables.State())
            # Vacuum even if no account was found: an interrupted attempt may have deleted the rows.
            tables.run("VACUUM")


def _delete(accounts: Sequence[ErasedAccount], state: tables.State) -> bool:
    """Delete the accounts' rows. Return whether any of the accounts was found."""
    users = state.tables[User._meta.db_table]._base_manager
    found = False
    for account in accounts:
        joined = datetime.fromisoformat(account.date_joined)
        # Match the join date too: in a backup from before a restore, the id may be another user's.
        if users.filter(pk=account.id, date_joined=joined).exists():
            with transaction.atomic():
                rows.delete(User(pk=account.id, username=account.username, date_joined=joined), state)
            found = True
    return found
