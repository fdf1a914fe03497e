"""Putting a backup in place of all that the database holds, in one transaction, beside a running server."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import F, Max

from identity import scope
from identity.errors import Conflict, Invalid, Refusal, cause
from identity.models import Soul, Webhook
from inference import sealing
from inference.models import Route
from memory.models import Store
from serving.backups import disk, saving, staging, tables
from serving.backups.archives import Archive, Manifest

LOCK_SECONDS = 30


@dataclass(frozen=True)
class Checked:
    manifest: Manifest
    """Of the file that was given."""
    archive: Archive
    """Its rows as this release has them."""
    warnings: list[str]


@contextmanager
def checked(path: Path) -> Iterator[Checked]:
    """Load the whole backup on the side, and bring it up to this release. The database is not opened."""
    with ExitStack() as stack:
        try:
            given = archive = Archive(stack.enter_context(path.open("rb")))
        except OSError as error:
            raise Invalid(f"Cannot read {path}: {error.strerror}.", code="cannot_read") from error
        with _changing_nothing("The backup could not be checked"):
            workroom = stack.enter_context(disk.workroom())
            with staging.staged(given, workroom) as state:
                if not state.is_current:
                    call_command("migrate", interactive=False, verbosity=0)
                    saving.save(migrated := workroom / "migrated.zip")
                    archive = Archive(stack.enter_context(migrated.open("rb")))
                warnings = list(_unreadable_secrets())
        yield Checked(given.manifest, archive, warnings)


def _unreadable_secrets() -> Iterator[str]:
    sealed = "was saved under another secret key. Put that installation's secret_key in the data folder, or"
    for route in Route.objects.order_by("name"):
        if sealing.unseal(route.sealed_key) is None:
            yield f"The key of the route {route.name} {sealed} enter the key again in the admin."
    if any(sealing.unseal(webhook.sealed_secret) is None for webhook in Webhook.objects.all()):
        yield f"The webhook's secret {sealed} make a new secret in the admin."


def restore(backup: Checked, *, overwrite: bool = False) -> Path | None:
    """Return the backup of what was replaced, if there was anything."""
    state, replaced = tables.State(), None
    with _changing_nothing("The backup could not be restored"), scope.all_owners(), transaction.atomic():
        _hold_writers(state)
        if state.has_data():
            if not overwrite:
                raise Conflict(
                    "This installation has data. To replace all of it, add --overwrite;"
                    " a backup of it is then kept in the data folder.",
                    code="not_empty",
                )
            # Under the lock, so that every write that was acknowledged is in it.
            saving.save(replaced := saving.new_name(disk.folder(), "before-restore"))
        reached = Store.objects.aggregate(highest=Max("version"))["highest"]
        # Not TRUNCATE, which would stop readers, and show empty tables to a backup that is under way.
        for name in state.tables:
            tables.run(f"DELETE FROM {tables.quoted(name)}")
        staging.load(backup.archive, state)
        if reached is not None:
            _retire_indexes(reached + 1)
    return replaced


def _hold_writers(state: tables.State) -> None:
    """On SQLite the transaction has done so already."""
    if connection.vendor != "postgresql":
        return
    deadline = time.monotonic() + LOCK_SECONDS
    # Sooner than PostgreSQL looks for deadlocks, so that this gives way, and no request is ended.
    tables.run("SET LOCAL lock_timeout = '100ms'")
    while True:
        try:
            with transaction.atomic():
                tables.run(f"LOCK TABLE {', '.join(map(tables.quoted, state.tables))} IN EXCLUSIVE MODE")
            break
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", "") not in ("55P03", "40P01"):
                raise
            if time.monotonic() > deadline:
                message = "The database is too busy. Nothing was changed. Stop Soulkeep, and try again."
                raise Conflict(message, code="busy") from error
    tables.run("SET LOCAL lock_timeout = DEFAULT")


def _retire_indexes(offset: int) -> None:
    """Move every store's clock past all that a running process has seen, which then reads it afresh.

    Bootstraps and tokens need nothing: they are cached under what the database says at each request.
    """
    Store.objects.bulk_create(
        Store(owner_id=soul.owner_id, soul=soul) for soul in Soul.objects.filter(store=None)
    )
    for model in apps.get_app_config("memory").get_models():
        if any(field.name == "version" for field in model._meta.concrete_fields):
            model._base_manager.update(version=F("version") + offset)
    Store.objects.update(erased_version=F("version"))


@contextmanager
def _changing_nothing(failure: str) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, OSError, staging.Misfit) as error:
        raise Refusal(f"{failure}: {cause(error)}. Nothing was changed.", code="failed") from error
