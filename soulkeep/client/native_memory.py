"""Track the notes that a platform's agent keeps itself. Additions become memories; the files stay."""

from collections.abc import Iterable
from typing import Any

from soulkeep.client import disk, managed_blocks, openclaw_user_file
from soulkeep.client.connections import Connection
from transfer.platforms.openclaw_notes import SESSION_HEADER


def list_edits(connection: Connection) -> list[dict[str, Any]]:
    """List the notes files that have changed since the server last got them."""
    found = []
    for pattern in connection.platform.notebooks:
        for path in sorted(connection.root.glob(pattern)):
            if path.is_file() and not path.is_symlink():
                name = path.relative_to(connection.root).as_posix()
                text = disk.decode_for_server(name, managed_blocks.MARKDOWN.remove(disk.read(path) or ""))
                base = disk.read(openclaw_user_file.find_copy(connection, name))
                if text != (base or "") and not _should_skip(connection, name, base, text):
                    found.append({"name": name, "base": base or "", "text": text, "notebook": True})
    return found


def mark_read(connection: Connection, read: Iterable[dict[str, Any]]) -> None:
    for edit in read:
        disk.write(openclaw_user_file.find_copy(connection, edit["name"]), edit["text"], private=True)


def _should_skip(connection: Connection, name: str, base: str | None, text: str) -> bool:
    """Skip a transcript, which may be a group's, and a USER.md with no copy, which may be the portrait."""
    is_unread = (
        base is None and bool(connection.written) and name in openclaw_user_file.list_pointers(connection)
    )
    return is_unread or bool(SESSION_HEADER.match(text))
