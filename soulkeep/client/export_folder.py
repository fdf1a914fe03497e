"""Writing an export into a folder that may hold an earlier one, or someone's own files."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from identity.errors import Conflict
from soulkeep.client import disk, git
from soulkeep.client.managed_blocks import EXPORT_RULES

RECORD = ".soulkeep/exported.json"


def exposed(folder: Path, names: Sequence[str]) -> list[str]:
    """Those of a platform's loaded files that must get no private text.

    One at the top, such as CLAUDE.md, is the repository's to commit, so no rule is added to hide it.
    """
    top_level = [name for name in names if "/" not in name]
    return git.taken(folder, top_level) + git.tracked(folder, set(names) - set(top_level))


def write(
    folder: Path,
    files: Mapping[str, str],
    *,
    private: Sequence[str] = (),
    rules: Mapping[str, str] | None = None,
    force: bool = False,
) -> None:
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
    # The record names the private files.
    record_rules = {f"{Path(RECORD).parent}/{git.IGNORE_FILE}": "*\n"} if private else {}
    with _ignoring(folder, {**(rules or {}), **record_rules}):
        git.require_ignored(folder, private)
    for name in earlier.keys() - new.keys():
        if present.get(name) == earlier[name]:
            disk.remove(folder / name, folder)
    for name, text in files.items():
        # Where the disk ignores case, it may just have been removed under its earlier name.
        if present.get(name) != new[name] or not (folder / name).exists():
            disk.write(folder / name, text)
    disk.write(folder / RECORD, json.dumps(new, indent=1))


@contextmanager
def _ignoring(folder: Path, rules: Mapping[str, str]) -> Iterator[None]:
    """Add ignore rules, and take them back if the body fails. Earlier ones stay, as their files may."""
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
