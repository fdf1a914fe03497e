"""Taking erased accounts out of the automatic backups. Other owners need those, so they are rewritten."""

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


def rewrite(path: Path, accounts: Sequence[ErasedAccount], workroom: Path) -> None:
    if path.suffix == ".zip":
        with path.open("rb") as file, staging.staged(archive := Archive(file), workroom) as state:
            if _delete(accounts, state):
                saving.save(path, overwrite=True, of=archive.manifest.created_at)
    else:
        with staging.standing_in(path):
            _delete(accounts, tables.State())
            # Even if none was there: an attempt that was cut short may have deleted the rows already.
            tables.run("VACUUM")


def _delete(accounts: Sequence[ErasedAccount], state: tables.State) -> bool:
    """Return whether any was there."""
    users, found = state.tables[User._meta.db_table]._base_manager, False
    for account in accounts:
        joined = datetime.fromisoformat(account.date_joined)
        # In a backup of what a restore replaced, the same id may be someone else's.
        if users.filter(pk=account.id, date_joined=joined).exists():
            with transaction.atomic():
                rows.delete(User(pk=account.id, username=account.username, date_joined=joined), state)
            found = True
    return found
