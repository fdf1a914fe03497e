"""OpenClaw's USER.md. Once it is imported as the portrait, the model would get its lines twice."""

from pathlib import Path
from typing import Any

from soulkeep.client import disk
from soulkeep.client.connections import Connection
from soulkeep.client.managed_blocks import BOM


def list_pointers(connection: Connection) -> dict[str, str]:
    """By the name of each such file, the line that says where its text has gone."""
    platform = connection.platform
    return {name: text for name, text in platform.export_files().items() if name in platform.notebooks}


def find_copy(connection: Connection, name: str) -> Path:
    """Where a notebook is kept as the server last got it."""
    return connection.folder / "notebooks" / name


def plan(connection: Connection, answer: dict[str, Any]) -> dict[str, str]:
    """The files to rewrite, with their new text."""
    texts = {}
    for name, pointer in list_pointers(connection).items():
        path, repeated = connection.root / name, answer.get("repeated", {}).get(name)
        text = disk.read(path)
        if path.is_symlink() or disk.is_wide(text or ""):
            continue
        if text is None and not find_copy(connection, name).exists():
            # OpenClaw would put its template there, which would then be taken for notes.
            texts[name] = pointer
        elif text and repeated:
            texts[name] = remove_lines(text, repeated, pointer)
    return texts


def update_copies(connection: Connection, answer: dict[str, Any]) -> None:
    """So that taking lines out is not taken for the agent's edit."""
    for name, pointer in list_pointers(connection).items():
        copy, repeated = find_copy(connection, name), answer.get("repeated", {}).get(name)
        if repeated:
            disk.write(copy, remove_lines(disk.read(copy) or "", repeated, pointer), private=True)
        elif not copy.exists():
            disk.write(copy, disk.readable(name, disk.read(connection.root / name) or ""), private=True)


def remove_lines(text: str, repeated: list[str], pointer: str) -> str:
    """The pointer, and then the other lines, each under its heading."""
    unwanted = {*repeated, pointer.strip()}
    kept, heading = "", ""
    for line in text.removeprefix(BOM).splitlines(keepends=True):
        if not line.strip():
            kept += line if kept.strip("\r\n") and not kept.endswith(("\n\n", "\n\r\n")) else ""
        elif line.strip() not in unwanted:
            kept, heading = kept + ("" if line.startswith("#") else heading) + line, ""
        elif line.startswith("#"):
            heading = line
    return f"{pointer}\n{kept}" if kept else pointer


def put_back(original: str, text: str, pointer: str) -> str:
    """The original, followed by what has been added since."""
    lines = [line.strip() for line in original.removeprefix(BOM).splitlines()]
    added = remove_lines(text, lines, pointer).removeprefix(pointer)
    if not original:
        return added.removeprefix("\n")
    return original + ("\n" if added and not original.endswith("\n") else "") + added
