"""Django's PostgreSQL backend, made to work behind a pooler such as PgBouncer."""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """Use a plain cursor behind a pooler, where a server-side one cannot outlast its transaction."""
        if self.in_atomic_block or not self._is_pooled():
            return super().chunked_cursor()
        return self.cursor()

    def _is_pooled(self) -> bool:
        """Detect a pooler, which answers the login itself with a made-up process id."""
        with self.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return cursor.fetchone()[0] != self.connection.info.backend_pid
