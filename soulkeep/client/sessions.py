"""The state that hooks keep on disk for each session, between their runs."""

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

# Together with `turns.TIMEOUT_SECONDS`, less than any platform gives its prompt hook.
START_WAIT_SECONDS = 5


class Session:
    """A platform's session and its saved state. `name` is the request body that opens it on the server."""

    def __init__(self, connection: Connection, event: dict[str, Any]) -> None:
        key = f"{connection.slug}:{event.get('session_id') or 'unnamed'}"
        self._path = connection.folder / "sessions" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        self.cwd = str(event.get("cwd") or "")
        self.state: dict[str, Any] = _read_state(self._path)
        if "name" not in self.state:
            self.state["name"] = {"key": key, "project": connection.get_project_name(self.cwd)}
        self.name: dict[str, str] = self.state["name"]
        self.transcript = (
            Path(str(event.get("transcript_path"))) if connection.platform.has_transcripts else None
        )

    def update(self, **values: object) -> None:
        self.state |= values
        disk.write(self._path, json.dumps(self.state), private=True)

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Mark the start hook as running, for `wait_for_start`."""
        self.update(starting_since=time.time())
        try:
            yield
        finally:
            self.update(starting_since=0)

    def wait_for_start(self) -> None:
        """Wait for the start hook's state. Gemini CLI accepts a prompt while that hook still runs."""
        while 0 <= time.time() - self.state.get("starting_since", 0) < START_WAIT_SECONDS:
            time.sleep(0.05)
            self.state |= _read_state(self._path)

    def mark_running(self, has_person: bool) -> None:
        """Record the program that runs this hook, directly or through a shell, for `find_running`."""
        self.update(processes=parent_process.list_ancestors(2), has_person=has_person)


def _read_state(path: Path) -> dict[str, Any]:
    return dict(json.loads(disk.read(path) or "{}"))


def find_running(connection: Connection, event: dict[str, Any]) -> dict[str, Any]:
    """Return the state of the session that an MCP call comes from, or {}.

    If the call names no session, use the latest session of the program that started this process.
    """
    if event.get("session_id"):
        state = Session(connection, event).state
        return state if state.get("processes") else {}
    ancestors = parent_process.list_ancestors(2 if connection.platform.wraps_mcp_servers else 1)
    if not ancestors:
        return {}
    program, candidates = ancestors[-1], []
    for path in (connection.folder / "sessions").glob("*.json"):
        with suppress(OSError, ValueError):
            state = _read_state(path)
            # Raises ValueError for another program's session.
            distance = state.get("processes", []).index(program)
            # Prefer the nearest process: the program may be running another agent as a command.
            candidates.append((-distance, path.stat().st_mtime_ns, state))
    return max(candidates, key=lambda candidate: candidate[:2])[2] if candidates else {}


def describe_project(connection: Connection, cwd: str) -> dict[str, Any]:
    """Return the project's name for a sync, with the earlier names whose handoffs belong to it."""
    folder = connection.get_project_folder(cwd)
    if not folder:
        return {}
    short_name = projects.get_folder_name(folder)
    paths = [projects.get_path_name(folder)]
    keys = []
    # A user-wide connection cannot tell in which of two folders with the same name a session ran.
    if connection.mode == "project":
        paths += filter(None, [connection.project_path])
        for path in (connection.folder / "sessions").glob("*.json"):
            name = _read_state(path).get("name", {})
            if name.get("project") == short_name:
                keys.append(name["key"])
    earlier = {"paths": paths, "folder": " ".join(short_name.split()), "session_keys": keys}
    return {"project": projects.get_name(folder), "earlier": earlier}
