"""Row-level security: PostgreSQL holds every query to the current `scope`, whatever the query says.

`statements` tells the database the scope, and `policies` says what each scope may see.
"""

from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from identity.rls import policies, statements


def connect() -> None:
    connection_created.connect(statements.watch)
    post_migrate.connect(policies.after_migrating)
