"""Remove from OpenClaw's USER.md the lines that the portrait has, so the model does not get them twice."""

from pathlib import Path
from typing import Any

from soulkeep.client import disk
from soulkeep.client.connections import Connection
from soulkeep.client.managed_blocks import BOM


def list_pointers(connection: Connection) -> dict[str, str]:
    """Map each such file's name to the line that says where its text has moved."""
    platform = connection.platform
    return {name: text for name, text in platform.get_export_files().items() if name in platform.notebooks}


def find_copy(connection: Connection, name: str) -> Path:
    """Return the path of the copy that holds a notes file as the server last got it."""
    return connection.folder / "notebooks" / name


def plan_rewrites(connection: Connection, response: dict[str, Any]) -> dict[str, str]:
    """Return the files to rewrite, with their new text."""
    texts = {}
    for name, pointer in list_pointers(connection).items():
        path, repeated = connection.root / name, response["repeated"].get(name)
        text = disk.read(path)
        if path.is_symlink() or disk.is_wide_encoding(text or ""):
            continue
        if text is None and not find_copy(connection, name).exists():
            # OpenClaw would put its template there, which would then be taken for notes.
            texts[name] = pointer
        elif text and repeated:
            texts[name] = remove_lines(text, repeated, pointer)
    return texts


def update_copies(connection: Connection, response: dict[str, Any]) -> None:
    """Remove the same lines from the saved copies, so that the removal is not taken for an edit."""
    for name, pointer in list_pointers(connection).items():
        copy, repeated = find_copy(connection, name), response["repeated"].get(name)
        if repeated:
            disk.write(copy, remove_lines(disk.read(copy) or "", repeated, pointer), private=True)
        elif not copy.exists():
            disk.write(
                copy, disk.decode_for_server(name, disk.read(connection.root / name) or ""), private=True
            )


def remove_lines(text: str, repeated: list[str], pointer: str) -> str:
    """Return the pointer, followed by the lines that are not in `repeated`, each under its heading."""
    unwanted = {*repeated, pointer.strip()}
    kept, heading = "", ""
    for line in text.removeprefix(BOM).splitlines(keepends=True):
        if not line.strip():
            if kept.strip("\r\n") and not kept.endswith(("\n\n", "\n\r\n")):
                kept += line
        elif line.strip() not in unwanted:
            kept += line if line.startswith("#") else heading + line
            heading = ""
        elif line.startswith("#"):
            heading = line
    return f"{pointer}\n{kept}" if kept else pointer


def restore_original(original: str, text: str, pointer: str) -> str:
    """Return the original text, followed by whatever has been added since."""
    lines = [line.strip() for line in original.removeprefix(BOM).splitlines()]
    added = remove_lines(text, lines, pointer).removeprefix(pointer)
    if not original:
        return added.removeprefix("\n")
    return original + ("\n" if added and not original.endswith("\n") else "") + added
