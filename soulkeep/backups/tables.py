"""Read and insert rows as JSON values, in the schema that the applied migrations describe."""

import base64
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any
from uuid import UUID

import numpy as np
from django.apps import apps as installed
from django.apps.registry import Apps
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from memory.models.index import VectorField

Table = type[models.Model]
Row = dict[str, Any]
Rows = Generator[Row, None, None]

EXCLUDED_APPS = ("sessions", "axes")
"""Browser sessions and sign-in attempts are not backed up."""
# Not backed up: the worker rebuilds these tables, and an erasure could not find its words in them.
REBUILT_TABLES = ("memory_indexsegment",)
# Small, since a row may hold a whole self-file.
_READ_BATCH_ROWS = 50
_WRITE_BATCH_ROWS, _WRITE_BATCH_CHARS = 500, 4_000_000


class State:
    """The database's tables, according to its record of applied migrations."""

    def __init__(self) -> None:
        loader = MigrationLoader(connection)
        applied = sorted(key for key in loader.applied_migrations if key[0] in loader.migrated_apps)
        self.migrations = [f"{app}.{name}" for app, name in applied if app not in EXCLUDED_APPS]
        self.is_current = set(loader.graph.leaf_nodes()) <= set(applied)
        self.apps: Apps = installed
        if not self.is_current:
            self.apps = loader.project_state([key for key in applied if key in loader.graph.nodes]).apps
        every = self.apps.get_models(include_auto_created=True)
        self.tables = {model._meta.db_table: model for model in every if not model._meta.proxy}
        self.backed_up = {
            name: model
            for name, model in sorted(self.tables.items())
            if model._meta.app_label not in EXCLUDED_APPS and name not in REBUILT_TABLES
        }

    def has_data(self) -> bool:
        """Return whether the database has rows besides those that exist before any account does."""
        return any(
            model._base_manager.exists()
            for name, model in self.backed_up.items()
            if model._meta.app_label not in ("auth", "contenttypes", "oauth2_provider")
            and name != "identity_accountlink"
        )


@contextmanager
def snapshot() -> Iterator[None]:
    """Let the block read the database as it is at one moment, while others go on writing."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        connection.ensure_connection()
        usual, connection.transaction_mode = connection.transaction_mode, "DEFERRED"  # type: ignore[attr-defined]
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = usual  # type: ignore[attr-defined]


def read(rows: models.QuerySet[Any], without: Collection[str] = ()) -> Rows:
    names = [field.attname for field in rows.model._meta.concrete_fields if field.name not in without]
    for values in rows.order_by("pk").values_list(*names).iterator(_READ_BATCH_ROWS):
        yield dict(zip(names, map(_to_json, values), strict=True))


def _to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return base64.b64encode(value.astype("<f4").tobytes()).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, UUID) else value


def insert(model: Table, rows: Iterable[Row]) -> None:
    """Insert the rows with SQL, since the ORM would overwrite every `auto_now` column."""
    fields = model._meta.concrete_fields
    names = {field.attname for field in fields}
    columns = ", ".join(quote_name(field.column) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote_name(model._meta.db_table)} ({columns}) VALUES ({placeholders})"
    batch: list[list[Any]] = []
    chars = 0
    with connection.cursor() as cursor:
        database = cursor.db
        for row in rows:
            if row.keys() != names:
                raise ValueError(f"a row does not have the columns {', '.join(sorted(names))}")
            batch.append([_from_json(field, row[field.attname], database) for field in fields])
            chars += sum(len(value) for value in batch[-1] if isinstance(value, str | bytes))
            if len(batch) == _WRITE_BATCH_ROWS or chars > _WRITE_BATCH_CHARS:
                cursor.executemany(statement, batch)
                batch, chars = [], 0
        if batch:
            cursor.executemany(statement, batch)


def _from_json(field: models.Field[Any, Any], value: Any, database: Any) -> Any:
    if value is None and field.null:
        return None
    if isinstance(field, VectorField):
        value = np.frombuffer(base64.b64decode(value, validate=True), "<f4")
    return field.get_db_prep_value(field.to_python(value), database)


def get_last_id(model: Table) -> int:
    """Return the highest id that the table has assigned, even to a deleted row."""
    field = model._meta.auto_field
    if not field:
        return 0
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        found = run(query, model._meta.db_table, field.column)
    else:
        found = run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    return found[0][0] or 0


def advance_sequence(model: Table, through: int) -> None:
    """Move the id sequence to `through`, but never back: an agent or a job may still hold an old id."""
    field = model._meta.auto_field
    if not field:
        return
    through = max(through, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)
    if through <= get_last_id(model):
        return
    name = model._meta.db_table
    if connection.vendor == "postgresql":
        run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", name, field.column, through)
    else:
        run("DELETE FROM sqlite_sequence WHERE name = %s", name)
        run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", name, through)


def quote_name(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def run(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else []
