"""Record when a token was used, without making its request wait for another writer.

A use is written at once if the database is free. Otherwise a background thread writes it later.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction

from identity import db_errors, scope
from identity.models import Token

logger = logging.getLogger(__name__)

Kind = Literal["used", "fetched", "sent"]


@dataclass(frozen=True)
class Use:
    kind: Kind
    at: datetime
    tool: str = ""
    what: str = ""


_waiting: dict[tuple[int, str, Kind, str], Use] = {}
"""The latest use that is not yet written, by owner id, token digest, kind and tool."""
_waiting_lock = threading.Lock()


def find_last(token: Token, kind: Kind, tool: str) -> Use | None:
    if kind == "used":
        return Use(kind, token.last_used_at) if token.last_used_at else None
    stored = token.uses.get(tool, {}).get(kind)
    return Use(kind, datetime.fromisoformat(stored["at"]), tool, stored["what"]) if stored else None


def record(token: Token, use: Use) -> None:
    _apply(token, use)
    try:
        with _failing_if_busy():
            written = _write(token.owner_id, token.digest, use, wait=False)
    except OperationalError as error:
        if not db_errors.is_sqlite_busy(error):
            # On a full disk an agent can still read.
            logger.warning("A token's use was not recorded: %s", error)
            return
        written = False
    if not written:
        with _waiting_lock:
            if not _waiting:
                threading.Thread(target=_write_waiting, name="token-uses", daemon=True).start()
            _waiting[token.owner_id, token.digest, use.kind, use.tool] = use


def _apply(token: Token, use: Use) -> None:
    last = find_last(token, use.kind, use.tool)
    if last and last.at > use.at:
        return
    if use.kind == "used":
        token.last_used_at = use.at
        return
    if use.kind == "fetched":
        token.last_fetched_at = max(use.at, token.last_fetched_at or use.at)
    token.uses.setdefault(use.tool, {})[use.kind] = {"at": use.at.isoformat(), "what": use.what}


def _write(owner_id: int, digest: str, use: Use, *, wait: bool) -> bool:
    """Store the use. Return False if the token's row is locked or deleted."""
    # A savepoint, so that a failure here does not break an enclosing transaction.
    with scope.owner(owner_id), transaction.atomic():
        token = (
            Token.objects.select_for_update(no_key=True, skip_locked=not wait).filter(digest=digest).first()
        )
        if token:
            _apply(token, use)
            token.save(update_fields=["last_used_at", "last_fetched_at", "uses"])
    return token is not None


@contextmanager
def _failing_if_busy() -> Iterator[None]:
    """Make SQLite fail at once if it is busy.

    SQLite has no SKIP LOCKED, but a deferred transaction that reads and then writes does not wait.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "sqlite":
        yield
        return
    # Connecting sets the mode, so it must come first.
    database.ensure_connection()
    usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
    try:
        yield
    finally:
        database.transaction_mode = usual


def _write_waiting() -> None:
    """Write the waiting uses until none is left. Runs in the background thread."""
    while True:
        with _waiting_lock:
            key, use = next(iter(_waiting.items()))
        try:
            _write(key[0], key[1], use, wait=True)
        except Exception as error:
            if db_errors.is_sqlite_busy(error):
                continue
            logger.warning("A token's use was not recorded: %s", error)
        finally:
            connection.close()
        with _waiting_lock:
            latest = _waiting.pop(key)
            if latest is not use:
                _waiting[key] = latest
            if not _waiting:
                return
