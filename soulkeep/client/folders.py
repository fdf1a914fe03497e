"""Writing an export into a folder that may hold an earlier one, or someone's own files."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from identity.errors import Conflict
from soulkeep.client import disk

RECORD = ".soulkeep/exported.json"


def write(folder: Path, files: Mapping[str, str], *, force: bool = False) -> None:
    """Replace and remove only what an earlier export wrote and no one has edited."""
    earlier = _record(folder)
    new = {name: _digest(text.encode()) for name, text in files.items()}
    present = {
        name: _digest((folder / name).read_bytes()) for name in earlier | new if (folder / name).is_file()
    }
    in_the_way = [name for name in files if present.get(name) not in (None, earlier.get(name), new[name])]
    if in_the_way and not force:
        raise Conflict(
            f"{folder} has its own {', '.join(in_the_way[:5])}, so nothing was written. "
            "Choose another folder, replace them with --force, or merge with `soulkeep connect`."
        )
    for name in earlier.keys() - new.keys():
        if present.get(name) == earlier[name]:
            disk.remove(folder / name, folder)
    for name, text in files.items():
        if present.get(name) != new[name]:
            disk.write(folder / name, text)
    disk.write(folder / RECORD, json.dumps(new, indent=1))


def _record(folder: Path) -> dict[str, str]:
    try:
        record = dict(json.loads(disk.read(folder / RECORD) or "{}"))
    except (ValueError, TypeError):
        return {}
    return {
        name: digest
        for name, digest in record.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
