"""What the hooks keep between their runs."""

import hashlib
import json
from pathlib import Path
from typing import Any

from soulkeep.client import disk
from soulkeep.client.connections import Connection


class Session:
    """A platform's session, and what the hooks have noted about it."""

    def __init__(self, connection: Connection, event: dict[str, Any]) -> None:
        key = f"{connection.slug}:{event.get('session_id') or 'unnamed'}"
        self._path = connection.folder / "sessions" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        project = connection.project(str(event.get("cwd") or ""))
        self.notes: dict[str, Any] = json.loads(disk.read(self._path) or "{}")
        self.name: dict[str, str] = self.notes.setdefault("name", {"key": key, "project": project})
        self.transcript = (
            Path(str(event.get("transcript_path"))) if connection.platform.has_transcripts else None
        )

    def note(self, **notes: object) -> None:
        self.notes |= notes
        disk.write(self._path, json.dumps(self.notes), private=True)
