"""Each statement carries its scope to PostgreSQL, as a `SET LOCAL` in the same message.

So the scope costs no round trip, and nothing stays on the connection for a rollback to undo, or for
a pooler to hand to someone else.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from identity import scope

SETTING = "soulkeep.scope"
# Policies do not bind a superuser, so one who signs in takes this role for every owner's query.
PLAIN_ROLE = "soulkeep_confined"
# A role belongs to the whole server, where another database may be making it at this moment.
_MAKE_PLAIN_ROLE = f"""
    DO $$ BEGIN
        IF to_regrole('{PLAIN_ROLE}') IS NULL THEN
            CREATE ROLE {PLAIN_ROLE} NOLOGIN IN ROLE pg_read_all_data, pg_write_all_data;
        END IF;
    EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
    END $$
"""
# These read no rows, and PostgreSQL refuses them after another statement or in a failed transaction.
_ALONE = re.compile(r"\s*(SAVEPOINT|RELEASE|ROLLBACK|VACUUM|SET)\b", re.IGNORECASE)


def reach() -> str:
    """The scope as `policies` read it: a role, its own id, and the owner whom a moderator is visiting."""
    current, person = scope.state()
    if current == scope.ALL:
        return "all,0,0"
    if person is None or current is None:
        return f"owner,{current or 0:d},0"
    return f"{person.role},{person.id:d},{0 if person.role == 'owner' else current:d}"


@dataclass
class Scoping:
    """An execute wrapper."""

    confines: bool = False

    def __call__(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
    ) -> Any:
        if _ALONE.match(sql):
            return execute(sql, params, many, context)
        settings = [f"SET LOCAL {SETTING} = '{reach()}';"]
        if self.confines:
            settings.append(f"SET LOCAL ROLE {'NONE' if scope.state()[0] == scope.ALL else PLAIN_ROLE};")
        cursor, connection = context["cursor"].cursor, context["connection"]
        if many or hasattr(cursor, "name"):
            # `executemany` and server-side cursors take one statement only.
            with transaction.atomic(connection.alias, savepoint=False), connection.wrap_database_errors:
                connection.connection.execute("".join(settings))
                return execute(sql, params, many, context)
        result = execute("".join(settings) + sql, params, many, context)
        for _ in settings:
            cursor.nextset()
        return result


def watch(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Called with each new connection."""
    if connection.vendor != "postgresql" or connection.alias != DEFAULT_DB_ALIAS:
        return
    if confines := is_superuser(connection):
        connection.connection.execute(_MAKE_PLAIN_ROLE)
    others = [wrapper for wrapper in connection.execute_wrappers if not isinstance(wrapper, Scoping)]
    connection.execute_wrappers[:] = [Scoping(confines), *others]


def is_superuser(connection: BaseDatabaseWrapper) -> bool:
    """Of the role that signed in."""
    with connection.wrap_database_errors:
        query = "SELECT rolsuper FROM pg_roles WHERE rolname = session_user"
        return connection.connection.execute(query).fetchone()[0]
