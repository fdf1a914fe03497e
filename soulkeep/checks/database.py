"""Open the database and apply migrations, which every command does first."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import click
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from identity import db_errors, scope
from identity.errors import DiskFull, describe_cause
from soulkeep import __version__, data_dir
from soulkeep.checks.problems import Problem

MIGRATION_LOCK = 0x536F756C
_TRY_LOCK = f"SELECT pg_try_advisory_xact_lock({MIGRATION_LOCK})"


def database() -> str:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        if isinstance(db_errors.find_outage(error), DiskFull):
            raise Problem("Cannot open the database: its disk is full.", "Make room on it.") from error
        remedy = (
            "Check DATABASE_URL, and that the server is running."
            " If it has stopped, its own log says why: a full disk is one cause."
        )
        if connection.vendor == "sqlite":
            remedy = (
                f"Check that {connection.settings_dict['NAME']} is whole and writable,"
                " or move it aside and restore a backup."
            )
        raise Problem(f"Cannot open the database: {describe_cause(error)}.", remedy) from error
    return f"{connection.display_name} answers."


def pgvector() -> str:
    if connection.vendor != "postgresql":
        return "SQLite needs none."
    with scope.all_owners(), connection.cursor() as cursor:
        cursor.execute("SELECT installed_version FROM pg_available_extensions WHERE name = 'vector'")
        found = cursor.fetchone()
        if found is None:
            raise Problem("This PostgreSQL has no pgvector.", "Install the pgvector package on its machine.")
        if found[0] is None:
            try:
                with _migration_lock():
                    cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
            except DatabaseError as error:
                raise Problem(
                    f"pgvector is not set up in this database: {describe_cause(error)}.",
                    f"As a superuser, run CREATE EXTENSION vector; in {connection.settings_dict['NAME']}.",
                ) from error
    return "It is set up."


def migrations() -> str:
    with scope.all_owners(), _migration_lock():
        executor = _create_executor()
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite":
                _back_up_before_upgrade()
            call_command("migrate", interactive=False, verbosity=0)
    return "All are applied."


def open_without_upgrade() -> None:
    """Open the database without upgrading it, for a backup. Only a new database is migrated."""
    database()
    with scope.all_owners(), _migration_lock():
        is_new = not any(app == "identity" for app, _ in _create_executor().loader.applied_migrations)
    if is_new:
        pgvector()
        migrations()


def _create_executor() -> MigrationExecutor:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if unknown := sorted(
        f"{app}.{name}"
        for app, name in loader.applied_migrations
        if app in loader.migrated_apps and (app, name) not in loader.disk_migrations
    ):
        raise Problem(
            f"A newer release has changed this database ({unknown[-1]}), and this is {__version__}.",
            "Run the newer release, or go back to a backup from before the upgrade:"
            " see docs/reference/backups.md.",
        )
    return executor


def _back_up_before_upgrade() -> None:
    from soulkeep.backups import saving

    try:
        path = saving.copy_before_upgrade()
    except (DatabaseError, OSError) as error:
        raise Problem(
            f"The database needs an upgrade, and cannot be backed up first: {describe_cause(error)}.",
            f"Nothing was changed. Make room in {data_dir.locate()}, and check that it is writable.",
        ) from error
    if path:
        click.echo(f"Upgrading the database. A backup of it as it was is in {path}.", err=True)


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Hold the lock that lets one process migrate at a time, on PostgreSQL even across machines."""
    if connection.vendor != "postgresql":
        with FileLock(data_dir.locate() / "migrate.lock"):
            yield
        return
    import psycopg

    # A transaction-level lock, since a pooler keeps no session.
    # Migrations commit, so the lock needs its own connection.
    with connection.wrap_database_errors:
        holder = psycopg.connect(**connection.get_connection_params())
    with closing(holder):
        with connection.wrap_database_errors:
            # Wait outside a transaction, to leave the pooler's connections to the process that migrates.
            while holder.execute(_TRY_LOCK).fetchone() != (True,):
                holder.rollback()
                time.sleep(0.2)
            holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            # If the connection is lost, so is its lock.
            with suppress(psycopg.OperationalError):
                holder.rollback()
