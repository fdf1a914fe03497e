from typing import Any

from django.core.management.commands import migrate

from identity import scope


class Command(migrate.Command):
    def execute(self, *args: Any, **options: Any) -> str | None:
        # Outside a scope, a migration's UPDATE would change no rows, and say nothing of it.
        with scope.all_owners():
            return super().execute(*args, **options)
