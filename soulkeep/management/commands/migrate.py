"""Django's `migrate`, run with access to every owner's rows."""

from typing import Any

from django.core.management.commands import migrate

from identity import scope


class Command(migrate.Command):
    def execute(self, *args: Any, **options: Any) -> str | None:
        # Outside a scope, a migration's UPDATE would silently change no rows.
        with scope.all_owners():
            return super().execute(*args, **options)
