"""Send the scope to PostgreSQL with each statement, as a `SET LOCAL` in the same message.

This costs no round trip, and leaves no state on the connection for a rollback to undo or for a connection
pooler to pass to another client.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from identity import scope
from identity.rls import roles

SETTING = "soulkeep.scope"
# These read no rows, and PostgreSQL refuses them after another statement or in a failed transaction.
_UNSCOPED_STATEMENT = re.compile(r"\s*(SAVEPOINT|RELEASE|ROLLBACK|VACUUM|SET)\b", re.IGNORECASE)


def format_scope() -> str:
    """Format the scope for `policies`: the role, the user's id, and the owner whose proposal staff review."""
    current, person = scope.get_state()
    if current == scope.ALL:
        return "all,0,0"
    if person is None or current is None:
        return f"owner,{current or 0:d},0"
    return f"{person.role},{person.id:d},{0 if person.role == 'owner' else current:d}"


@dataclass
class ScopeWrapper:
    """A Django execute wrapper that prefixes each statement with the scope."""

    plain_role: str = ""

    def __call__(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
    ) -> Any:
        if _UNSCOPED_STATEMENT.match(sql):
            return execute(sql, params, many, context)
        settings = [f"SET LOCAL {SETTING} = '{format_scope()}';"]
        if self.plain_role:
            role = "NONE" if scope.get_state()[0] == scope.ALL else self.plain_role
            settings.append(f"SET LOCAL ROLE {role};")
        cursor, connection = context["cursor"].cursor, context["connection"]
        if many or hasattr(cursor, "name"):
            # `executemany` and server-side cursors take one statement only.
            with transaction.atomic(connection.alias, savepoint=False), connection.wrap_database_errors:
                connection.connection.execute("".join(settings))
                return execute(sql, params, many, context)
        # A role's name may hold what the driver would take for a placeholder.
        prefix = "".join(settings) if params is None else "".join(settings).replace("%", "%%")
        result = execute(prefix + sql, params, many, context)
        for _ in settings:
            cursor.nextset()
        return result


def install_wrapper(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Install the execute wrapper on a new PostgreSQL connection."""
    if connection.vendor != "postgresql" or connection.alias != DEFAULT_DB_ALIAS:
        return
    with connection.wrap_database_errors:
        plain_role = roles.prepare_plain_role(connection.connection)
    others = [wrapper for wrapper in connection.execute_wrappers if not isinstance(wrapper, ScopeWrapper)]
    connection.execute_wrappers[:] = [ScopeWrapper(plain_role), *others]
