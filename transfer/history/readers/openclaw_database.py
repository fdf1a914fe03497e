"""Read the transcripts in an OpenClaw agent's SQLite database, which is opened read-only."""

import io
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from transfer.history.conversations import Item
from transfer.history.readers import json_lines, logs, openclaw
from transfer.history.readers.assembly import Header, Unreadable
from transfer.history.readers.fields import Fields
from transfer.history.readers.files import decompress
from transfer.history.readers.openclaw_senders import Owner

NAME = "openclaw-agent.sqlite"
MAGIC = b"SQLite format 3\0"
IN_COLD_STORAGE = "It is in OpenClaw's cold storage. Open it in OpenClaw, and import again."


def read(path: Path, owner: Owner) -> Iterator[Item]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            yield from _Database(connection).read(owner)
    except sqlite3.Error as error:
        raise Unreadable(f"SQLite cannot read it ({error})") from error


class _Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, json_lines.MAX_LINE_CHARS)
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.row_factory = sqlite3.Row
        self._connection = connection
        # An uploaded file could define a view that never ends, so only stored tables are read.
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")
        self._tables = {row["name"] for row in tables}

    def _select(self, table: str, rest: str = "", *values: object) -> Iterator[Fields]:
        """Yield a table's rows. Which tables and columns exist depends on OpenClaw's version."""
        if table in self._tables:
            yield from map(dict, self._connection.execute(f"SELECT * FROM {table} {rest}", values))

    def read(self, owner: Owner) -> Iterator[Item]:
        if "transcript_events" not in self._tables:
            raise Unreadable("it has none of OpenClaw's transcripts")
        chats = self._select("conversations")
        groups = {str(row.get("conversation_id")) for row in chats if row.get("kind") != "direct"}
        # Not by `chat_type`: in the main session, that is the type of the latest message's chat.
        others = {
            row.get("session_id")
            for table in ("sessions", "session_windows", "session_transcript_archives")
            for row in self._select(table)
            if not openclaw.is_owners_session(str(row.get("session_key")))
            or row.get("session_scope") in ("group", "channel")
            or row.get("spawned_by")
        }
        for key, entries in self._list_transcripts():
            header = Header(openclaw.SOURCE, str(key))
            if key in others:
                yield header.skip(openclaw.NOT_THE_OWNERS, damaged=False)
            else:
                yield from logs.read(header, entries, partial(openclaw.read, groups=groups, owner=owner))
        for row in self._select("session_transcript_cold_archives", "ORDER BY session_id"):
            if row["session_id"] not in others:
                yield Header(openclaw.SOURCE, str(row["session_id"])).skip(IN_COLD_STORAGE)

    def _list_transcripts(self) -> Iterator[tuple[object, Iterator[Fields | None]]]:
        query = "SELECT DISTINCT session_id FROM transcript_events ORDER BY session_id"
        for (key,) in self._connection.execute(query):
            rows = self._select("transcript_events", "WHERE session_id = ? ORDER BY seq", key)
            yield key, map(_read_event, rows)
        # The other archives are of sessions that were deleted.
        for row in self._select(
            "session_transcript_archives", "WHERE reason = 'reset' ORDER BY archive_name"
        ):
            yield row.get("session_id"), _read_blob(row.get("archive_blob"), row.get("encoding") == "zstd")


def _read_event(row: Fields) -> Fields | None:
    """OpenClaw compresses an event of more than about 1 KB."""
    if isinstance(row.get("event_json"), str | bytes):
        return json_lines.parse(row["event_json"])
    try:
        return next(_read_blob(row.get("event_zstd"), True), None)
    except Unreadable:
        return None


def _read_blob(blob: object, is_compressed: bool) -> Iterator[Fields | None]:
    stream: io.BufferedReader = io.BufferedReader(io.BytesIO(blob if isinstance(blob, bytes) else b""))
    yield from json_lines.read(decompress(stream) if is_compressed else stream)
