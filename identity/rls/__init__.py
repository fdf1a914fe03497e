"""Row-level security: PostgreSQL limits every query to the current `scope`, whatever its SQL says.

`statements` sends the scope to the database, and `policies` defines what each scope may see.
"""

from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from identity.rls import policies, statements


def connect_signals() -> None:
    connection_created.connect(statements.install_wrapper)
    post_migrate.connect(policies.install_after_migrate)
