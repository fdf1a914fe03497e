"""Load a backup into a scratch SQLite database, where it can be checked and migrated safely."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from identity import scope
from identity.errors import TooLarge, describe_cause
from identity.limits import MIB
from soulkeep.backups import tables
from soulkeep.backups.archive_format import Archive, Damaged, Manifest, TooNew


class InvalidRows(Exception):
    """The database rejected a table's rows."""


@contextmanager
def use_sqlite_file(path: Path, *, durable: bool = True) -> Iterator[None]:
    """Make a SQLite file this thread's default database, since migrations ignore a second alias."""
    options = {} if durable else {"init_command": "PRAGMA synchronous=OFF"}
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    other = ConnectionHandler({DEFAULT_DB_ALIAS: settings}).create_connection(DEFAULT_DB_ALIAS)
    usual, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], other
    try:
        with scope.all_owners():
            yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
        other.close()
        ContentType.objects.clear_cache()


@contextmanager
def staged(archive: Archive, scratch: Path) -> Iterator[tables.State]:
    """Run the block on the backup's rows, in the schema of the release that made the backup."""
    free = shutil.disk_usage(scratch).free
    if archive.unpacked_bytes > free:
        raise TooLarge(
            f"This backup unpacks to {archive.unpacked_bytes // MIB:,} MiB, and the data folder's disk has"
            f" {free // MIB:,} MiB free. Make room, if it really is that large."
        )
    migrations = _validate_migrations(archive.manifest)
    archive.verify()
    path = scratch / "staged.sqlite3"
    path.unlink(missing_ok=True)
    with use_sqlite_file(path, durable=False):
        recorder = MigrationRecorder(connection)
        for app, name in migrations:
            recorder.record_applied(app, name)
        state = tables.State()
        if not state.backed_up or state.backed_up.keys() != archive.manifest.tables.keys():
            raise Damaged("its tables are not those of the migrations that it names")
        with connection.schema_editor() as editor:
            for model in state.tables.values():
                if not model._meta.auto_created:
                    editor.create_model(model)
        try:
            with transaction.atomic():
                load(archive, state)
        except InvalidRows as error:
            raise Damaged(error) from error
        yield state


def _validate_migrations(manifest: Manifest) -> set[tuple[str, str]]:
    loader = MigrationLoader(None)
    named = {(app, name) for app, _, name in (each.partition(".") for each in manifest.migrations)}
    if unknown := sorted(named - loader.disk_migrations.keys()):
        raise TooNew(f"{manifest.release}, with the migration {'.'.join(unknown[0])}")
    for key in named & loader.graph.nodes.keys():
        if not {parent.key for parent in loader.graph.node_map[key].parents} <= named:
            raise Damaged(f"it names the migration {'.'.join(key)} without those before it")
    return named | {key for key in loader.disk_migrations if key[0] in tables.EXCLUDED_APPS}


def load(archive: Archive, state: tables.State) -> None:
    """Fill empty tables, inside a transaction. Any order works, since foreign keys are checked last."""
    for name, model in state.backed_up.items():
        with _report_invalid_rows(name):
            tables.insert(model, archive.rows(name))
            tables.advance_sequence(model, archive.manifest.tables[name].last_id)
    with _report_invalid_rows("one table and another"):
        connection.check_constraints()


@contextmanager
def _report_invalid_rows(name: str) -> Iterator[None]:
    try:
        yield
    except (
        *(DataError, IntegrityError, ValidationError),
        *(OverflowError, RecursionError, TypeError, ValueError),
    ) as error:
        raise InvalidRows(f"the rows of {name} do not fit ({describe_cause(error)})") from error
