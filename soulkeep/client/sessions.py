"""What the hooks keep between their runs."""

import hashlib
import json
from pathlib import Path
from typing import Any

from soulkeep.client import disk, projects
from soulkeep.client.connections import Connection


class Session:
    """A platform's session, and what the hooks have noted about it."""

    def __init__(self, connection: Connection, event: dict[str, Any]) -> None:
        key = f"{connection.slug}:{event.get('session_id') or 'unnamed'}"
        self._path = connection.folder / "sessions" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        self.cwd = str(event.get("cwd") or "")
        self.notes: dict[str, Any] = json.loads(disk.read(self._path) or "{}")
        if "name" not in self.notes:
            self.notes["name"] = {"key": key, "project": connection.project(self.cwd)}
        self.name: dict[str, str] = self.notes["name"]
        self.transcript = (
            Path(str(event.get("transcript_path"))) if connection.platform.has_transcripts else None
        )

    def note(self, **notes: object) -> None:
        self.notes |= notes
        disk.write(self._path, json.dumps(self.notes), private=True)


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
            name = json.loads(disk.read(path) or "{}").get("name", {})
            if name.get("project") == short_name:
                keys.append(name["key"])
    earlier = {"paths": paths, "folder": " ".join(short_name.split()), "session_keys": keys}
    return {"project": projects.name_of(folder), "earlier": earlier}
