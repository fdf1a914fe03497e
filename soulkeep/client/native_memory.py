"""The notes that a platform's agent keeps by itself. What it adds to them becomes memories, and they stay."""

from collections.abc import Iterable
from typing import Any

from soulkeep.client import disk, managed_blocks, openclaw_user_file
from soulkeep.client.connections import Connection
from transfer.platforms.openclaw_notes import SESSION_HEADER


def edits(connection: Connection) -> list[dict[str, Any]]:
    found = []
    for pattern in connection.platform.notebooks:
        for path in sorted(connection.root.glob(pattern)):
            if path.is_file() and not path.is_symlink():
                name = path.relative_to(connection.root).as_posix()
                text = disk.readable(name, managed_blocks.MARKDOWN.outside(disk.read(path) or ""))
                base = disk.read(openclaw_user_file.find_copy(connection, name))
                if text != (base or "") and not _is_passed_over(connection, name, base, text):
                    found.append({"name": name, "base": base or "", "text": text, "notebook": True})
    return found


def mark_read(connection: Connection, read: Iterable[dict[str, Any]]) -> None:
    for edit in read:
        disk.write(openclaw_user_file.find_copy(connection, edit["name"]), edit["text"], private=True)


def _is_passed_over(connection: Connection, name: str, base: str | None, text: str) -> bool:
    """A transcript is no note, and may be a group's. A USER.md with no copy yet may be the portrait."""
    is_unread = (
        base is None and bool(connection.written) and name in openclaw_user_file.list_pointers(connection)
    )
    return is_unread or bool(SESSION_HEADER.match(text))
