"""Fast inserts and updates of thousands of similar rows, to keep the write lock short.

`bulk_create` and `bulk_update` build expressions for every field of every row, which takes far longer than
the database needs to store the rows.
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from django.db import connections, models, router

ROWS_PER_STATEMENT = 1000


def insert(template: models.Model, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[int]:
    """Insert a copy of `template` for each row, and return their ids in order.

    A row has the values of the fields `names`: texts, numbers, booleans or times, and never None.
    """
    connection = connections[router.db_for_write(type(template))]
    fields = {field.attname: field for field in template._meta.concrete_fields if not field.primary_key}
    per_row = [fields.pop(name) for name in names]
    shared = [field.get_db_prep_save(field.pre_save(template, True), connection) for field in fields.values()]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in (*fields.values(), *per_row))
    placeholders = f"({', '.join(['%s'] * len(per_row))})"
    ids: list[int] = []
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        batch = rows[start : start + ROWS_PER_STATEMENT]
        values = [value for row in batch for value in row]
        for position, field in enumerate(per_row):
            if isinstance(field, models.DateTimeField):
                convert = cache(partial(field.get_db_prep_save, connection=connection))
                values[position :: len(per_row)] = map(convert, values[position :: len(per_row)])
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {quote(template._meta.db_table)} ({columns}) "
                f"SELECT {'%s, ' * len(shared)} given.* "
                f"FROM (VALUES {', '.join([placeholders] * len(batch))}) AS given RETURNING id",
                [*shared, *values],
            )
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def update(rows: Sequence[models.Model], names: Sequence[str]) -> None:
    """Save the fields `names` of each row. They hold texts, numbers or booleans, and never None."""
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        batch, model = rows[start : start + ROWS_PER_STATEMENT], type(rows[0])
        connection = connections[router.db_for_write(model)]
        quote = connection.ops.quote_name
        table = quote(model._meta.db_table)
        placeholders = f"({', '.join(['%s'] * (len(names) + 1))})"
        changes = ", ".join(f"{quote(name)} = given.column{n}" for n, name in enumerate(names, start=2))
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {table} SET {changes} "
                f"FROM (VALUES {', '.join([placeholders] * len(batch))}) AS given "
                f"WHERE {table}.id = given.column1",
                [getattr(row, name) for row in batch for name in ("pk", *names)],
            )
