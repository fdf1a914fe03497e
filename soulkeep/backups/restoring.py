"""Replace the database's contents with a backup, in one transaction, even while the server runs."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, Max

from identity import scope
from identity.errors import Conflict, Invalid, Refusal, describe_cause
from identity.models import Secret, Soul, User, Webhook
from inference import encryption
from inference.models import Route
from memory.forgetting import traces
from memory.models import Store
from soulkeep.backups import carryover, disk, saving, staging, tables
from soulkeep.backups.archive_format import Archive, Manifest

LOCK_SECONDS = 30


@dataclass(frozen=True)
class CheckedBackup:
    manifest: Manifest
    """The manifest of the original file."""
    archive: Archive
    """The backup's rows, migrated to this release."""
    warnings: list[str]


@dataclass
class RestoreResult:
    replaced: Path | None = None
    """The backup of what was replaced, if there was anything."""
    carried_over: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextmanager
def open_checked(path: Path) -> Iterator[CheckedBackup]:
    """Load the backup into a scratch database and migrate it, without opening the real database."""
    with ExitStack() as stack:
        try:
            given = archive = Archive(stack.enter_context(path.open("rb")))
        except OSError as error:
            raise Invalid(f"Cannot read {path}: {error.strerror}.", code="cannot_read") from error
        with _report_failure("The backup could not be checked"):
            scratch = stack.enter_context(disk.scratch_folder())
            with staging.staged(given, scratch) as state:
                if not state.is_current:
                    call_command("migrate", interactive=False, verbosity=0)
                    migrated = scratch / "migrated.zip"
                    saving.save(migrated)
                    archive = Archive(stack.enter_context(migrated.open("rb")))
                warnings = list(_list_unreadable_secrets())
        yield CheckedBackup(given.manifest, archive, warnings)


def _list_unreadable_secrets() -> Iterator[str]:
    sealed = "was saved under another secret key. Put that installation's secret_key in the data folder, or"
    for route in Route.objects.order_by("name"):
        if encryption.decrypt(route.sealed_key) is None:
            yield f"The key of the route {route.name} {sealed} enter the key again under Model."
    if any(encryption.decrypt(secret.sealed) is None for secret in Secret._base_manager.order_by("pk")[:100]):
        yield f"Masked text {sealed} it cannot be restored."
    if any(encryption.decrypt(webhook.sealed_secret) is None for webhook in Webhook.objects.all()):
        yield f"The webhook's secret {sealed} make a new secret in the admin."


def restore(backup: CheckedBackup, *, overwrite: bool = False) -> RestoreResult:
    state, result = tables.State(), RestoreResult()
    with _report_failure("The backup could not be restored"), scope.all_owners(), transaction.atomic():
        _block_writers(state)
        if state.has_data():
            if not overwrite:
                raise Conflict(
                    "This installation has data. To replace all of it, add --overwrite;"
                    " a backup of it is then kept in the data folder.",
                    code="not_empty",
                )
            result = _overwrite(backup, state)
        else:
            _replace_rows(backup, state)
    # Rewrite the file here, since there may be no worker.
    if not traces.rewrite_file():
        result.warnings.append(
            "The database was too busy or the disk too full to rewrite its file, which may hold traces"
            " of what stays erased. The worker tries again."
        )
    return result


def _overwrite(backup: CheckedBackup, state: tables.State) -> RestoreResult:
    # Back up while writers are blocked, so that the backup has every acknowledged write.
    replaced = saving.choose_path(disk.get_folder(), "before-restore")
    saving.save(replaced)
    highest_version = Store.objects.aggregate(highest=Max("version"))["highest"]
    carried, had_admin = carryover.collect(), _has_admin()
    _replace_rows(backup, state)
    result = RestoreResult(replaced, carryover.apply(carried))
    if highest_version is not None:
        _invalidate_indexes(highest_version + 1)
    if had_admin and not _has_admin():
        result.warnings.append("There is no admin. Start `soulkeep serve` again for a link that creates one.")
    return result


def _has_admin() -> bool:
    return User.objects.filter(is_active=True, is_superuser=True).exists()


def _replace_rows(backup: CheckedBackup, state: tables.State) -> None:
    # Not TRUNCATE, which would stop readers, and show empty tables to a backup that is under way.
    for name in state.tables:
        tables.run(f"DELETE FROM {tables.quote_name(name)}")
    staging.load(backup.archive, state)


def _block_writers(state: tables.State) -> None:
    """Lock every table against writes. On SQLite the transaction has already done so."""
    if connection.vendor != "postgresql":
        return
    deadline = time.monotonic() + LOCK_SECONDS
    # Time out before PostgreSQL's deadlock check, so that the restore retries and no request is aborted.
    tables.run("SET LOCAL lock_timeout = '100ms'")
    while True:
        try:
            with transaction.atomic():
                tables.run(f"LOCK TABLE {', '.join(map(tables.quote_name, state.tables))} IN EXCLUSIVE MODE")
            break
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", "") not in ("55P03", "40P01"):
                raise
            if time.monotonic() > deadline:
                message = "The database is too busy. Nothing was changed. Stop Soulkeep, and try again."
                raise Conflict(message, code="busy") from error
    tables.run("SET LOCAL lock_timeout = DEFAULT")


def _invalidate_indexes(offset: int) -> None:
    """Raise every store's version above any that a process has seen, so that search indexes are rebuilt.

    Cached bootstraps need no invalidation: each request compares them with the soul's stamp.
    """
    Store.objects.bulk_create(
        Store(owner_id=soul.owner_id, soul=soul) for soul in Soul.objects.filter(store=None)
    )
    for model in apps.get_app_config("memory").get_models():
        if any(each.name == "version" for each in model._meta.concrete_fields):
            model._base_manager.update(version=F("version") + offset)
    Store.objects.update(erased_version=F("version"))


@contextmanager
def _report_failure(failure: str) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, OSError, staging.InvalidRows) as error:
        raise Refusal(f"{failure}: {describe_cause(error)}. Nothing was changed.", code="failed") from error
