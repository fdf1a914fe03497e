"""What the hooks keep between their runs."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from soulkeep.client import disk, projects
from soulkeep.client.connections import Connection
from transfer.platforms import parent_process

# With the turn's own time, less than any platform gives its prompt hook.
START_WAIT_SECONDS = 5


class Session:
    """A platform's session, and what the hooks have noted about it."""

    def __init__(self, connection: Connection, event: dict[str, Any]) -> None:
        key = f"{connection.slug}:{event.get('session_id') or 'unnamed'}"
        self._path = connection.folder / "sessions" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        self.cwd = str(event.get("cwd") or "")
        self.notes: dict[str, Any] = _read_notes(self._path)
        if "name" not in self.notes:
            self.notes["name"] = {"key": key, "project": connection.project(self.cwd)}
        self.name: dict[str, str] = self.notes["name"]
        self.transcript = (
            Path(str(event.get("transcript_path"))) if connection.platform.has_transcripts else None
        )

    def note(self, **notes: object) -> None:
        self.notes |= notes
        disk.write(self._path, json.dumps(self.notes), private=True)

    @contextmanager
    def starting(self) -> Iterator[None]:
        self.note(starting_since=time.time())
        try:
            yield
        finally:
            self.note(starting_since=0)

    def wait_for_start(self) -> None:
        """Gemini CLI takes a prompt while the start hook still runs, and the prompt hook needs its notes."""
        while 0 <= time.time() - self.notes.get("starting_since", 0) < START_WAIT_SECONDS:
            time.sleep(0.05)
            self.notes |= _read_notes(self._path)

    def mark_running(self, has_person: bool) -> None:
        """Note the program that runs this hook, directly or through a shell, for `find_running`."""
        self.note(processes=parent_process.list_ancestors(2), has_person=has_person)


def _read_notes(path: Path) -> dict[str, Any]:
    return dict(json.loads(disk.read(path) or "{}"))


def find_running(connection: Connection, event: dict[str, Any]) -> dict[str, Any]:
    """The notes of the session that an MCP call comes from, or none.

    Unless the call names it, it is the latest one of the program that started this process.
    """
    if event.get("session_id"):
        notes = Session(connection, event).notes
        return notes if notes.get("processes") else {}
    ancestors = parent_process.list_ancestors(2 if connection.platform.wraps_mcp_servers else 1)
    if not ancestors:
        return {}
    program, candidates = ancestors[-1], []
    for path in (connection.folder / "sessions").glob("*.json"):
        with suppress(OSError, ValueError):
            notes = _read_notes(path)
            # The nearest comes first: the program may be running another one as a command.
            candidates.append((-notes.get("processes", []).index(program), path.stat().st_mtime_ns, notes))
    return max(candidates, key=lambda candidate: candidate[:2])[2] if candidates else {}


def describe_project(connection: Connection, cwd: str) -> dict[str, Any]:
    """For a sync: the project's name, and the earlier names whose handoffs are its own."""
    folder = connection.project_folder(cwd)
    if not folder:
        return {}
    short_name, paths, keys = projects.folder_name_of(folder), [projects.path_name_of(folder)], []
    # A connection for every project does not know in which of two namesakes a session ran.
    if connection.mode == "project":
        paths += filter(None, [connection.project_path])
        for path in (connection.folder / "sessions").glob("*.json"):
            name = _read_notes(path).get("name", {})
            if name.get("project") == short_name:
                keys.append(name["key"])
    earlier = {"paths": paths, "folder": " ".join(short_name.split()), "session_keys": keys}
    return {"project": projects.name_of(folder), "earlier": earlier}
