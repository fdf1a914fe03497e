"""The notes that a platform's agent keeps by itself. What it adds to them becomes memories, and they stay."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from soulkeep.client import blocks, disk
from soulkeep.client.connections import Connection


def edits(connection: Connection) -> list[dict[str, Any]]:
    found = []
    for pattern in connection.platform.notebooks:
        for path in sorted(connection.root.glob(pattern)):
            if path.is_file() and not path.is_symlink():
                name = path.relative_to(connection.root).as_posix()
                text = disk.readable(name, blocks.MARKDOWN.outside(disk.read(path) or ""))
                if text != (base := disk.read(_copy(connection, name)) or ""):
                    found.append({"name": name, "base": base, "text": text, "notebook": True})
    return found


def mark_read(connection: Connection, read: Iterable[dict[str, Any]]) -> None:
    for edit in read:
        disk.write(_copy(connection, edit["name"]), edit["text"], private=True)


def _copy(connection: Connection, name: str) -> Path:
    return connection.folder / "notebooks" / name
