"""Write an export into a folder that may hold an earlier export, or the user's own files."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from identity.errors import Conflict
from soulkeep.client import disk, git
from soulkeep.client.managed_blocks import EXPORT_RULES

RECORD = ".soulkeep/exported.json"


def list_exposed(folder: Path, names: Sequence[str]) -> list[str]:
    """List the platform's loaded files that git would commit, and that must hold no private text.

    A top-level file, such as CLAUDE.md, belongs to the repository, so no ignore rule is added for it.
    """
    top_level = [name for name in names if "/" not in name]
    return git.list_not_ignored(folder, top_level) + git.list_tracked(folder, set(names) - set(top_level))


def write(
    folder: Path,
    files: Mapping[str, str],
    *,
    private: Sequence[str] = (),
    rules: Mapping[str, str] | None = None,
    force: bool = False,
) -> None:
    """Write the export. Unless forced, replace and remove only unedited files of an earlier export."""
    earlier = _read_record(folder)
    new = {name: _hash(text.encode()) for name, text in files.items()}
    present = {
        name: _hash((folder / name).read_bytes()) for name in earlier | new if (folder / name).is_file()
    }
    in_the_way = [name for name in files if present.get(name) not in (None, earlier.get(name), new[name])]
    if in_the_way and not force:
        raise Conflict(
            f"{folder} has its own {', '.join(in_the_way[:5])}, so nothing was written. "
            "Choose another folder, replace them with --force, or merge with `soulkeep connect`."
        )
    # The record lists the names of private files, so git must ignore it too.
    record_rules = {f"{Path(RECORD).parent}/{git.IGNORE_FILE}": "*\n"} if private else {}
    with _added_ignore_rules(folder, {**(rules or {}), **record_rules}):
        git.require_ignored(folder, private)
    for name in earlier.keys() - new.keys():
        if present.get(name) == earlier[name]:
            disk.remove(folder / name, folder)
    for name, text in files.items():
        # On a case-insensitive disk, the file may just have been removed under its earlier name.
        if present.get(name) != new[name] or not (folder / name).exists():
            disk.write(folder / name, text)
    disk.write(folder / RECORD, json.dumps(new, indent=1))


@contextmanager
def _added_ignore_rules(folder: Path, rules: Mapping[str, str]) -> Iterator[None]:
    """Add ignore rules, and undo that if the body fails. Earlier rules stay, since their files may too."""
    before = {name: disk.read(folder / name) for name in rules}
    for name, text in before.items():
        disk.require_extendable(folder / name, text or "")
    try:
        for name, text in before.items():
            earlier = EXPORT_RULES.split(text or "")[1] or ""
            lines = dict.fromkeys((earlier + rules[name]).splitlines())
            disk.write(folder / name, EXPORT_RULES.put(text or "", "".join(f"{line}\n" for line in lines)))
        yield
    except BaseException:
        for name, text in before.items():
            if text is None:
                disk.remove(folder / name, folder)
            else:
                disk.write(folder / name, text)
        raise


def _read_record(folder: Path) -> dict[str, str]:
    """Return the digest of each file that the last export wrote, skipping paths outside `folder`."""
    try:
        record = dict(json.loads(disk.read(folder / RECORD) or "{}"))
    except (ValueError, TypeError):
        return {}
    return {
        name: digest
        for name, digest in record.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
