"""Write the rules files that a session loads after its start hook.

A linked git worktree lacks the soul's file, so it gets a copy. An AGENTS.md that holds the soul for another
platform is excluded from loading, so the project's own text in that file gets a copy too.
"""

import hashlib
import json
import re
from pathlib import Path

from soulkeep.client import disk, git, managed_blocks
from soulkeep.client.connections import Connection

RECORD = "session_rules.json"
SOUL, AGENTS = "soul.md", "agents.md"


def refresh(connection: Connection, folder: Path) -> None:
    """Bring the copies in and above `folder` up to date. The caller holds the connection's lock."""
    rules, wanted = connection.platform.rules_folder, {}
    if not rules:
        return
    worktree = connection.find_worktree(folder)
    if worktree:
        soul = disk.read(connection.root / connection.platform.list_slots(connection.mode)[0].name) or ""
        wanted[worktree / rules / SOUL] = _point_to_root(connection, soul)
    applied = [setting for recorded in connection.settings.values() for setting in recorded["applied"]]
    for file in connection.platform.find_hidden_agents_files(applied, folder):
        own_text = managed_blocks.MARKDOWN.remove(disk.read(file) or "")
        if own_text.strip():
            heading = f"This is a copy of `{file}`. Make any change there.\n\n"
            wanted[file.parent / rules / AGENTS] = heading + _move_imports(own_text, file.parent, rules)
    in_reach = [parent / rules / name for parent in (folder, *folder.parents) for name in (SOUL, AGENTS)]
    _replace_copies(connection, in_reach, wanted)


def clear(connection: Connection) -> None:
    _replace_copies(connection, list(map(Path, _read_record(connection))), {})


def _point_to_root(connection: Connection, text: str) -> str:
    """Rewrite the pointers in `text` to lead to the project's main worktree, where the files are."""
    folder = f"{connection.platform.folder}/"
    return re.sub(rf"(?<![\w/]){re.escape(folder)}", lambda _: f"{connection.root.as_posix()}/{folder}", text)


def _move_imports(text: str, folder: Path, rules: str) -> str:
    """Adjust `@path` imports for a copy in the `rules` folder, since they are relative to their file."""
    way_back = "../" * len(Path(rules).parts)

    def move(found: re.Match[str]) -> str:
        return f"@{way_back}{found[1]}" if (folder / found[1]).is_file() else found[0]

    return re.sub(r"(?<!\S)@([\w.][\w./-]{,200})(?!\S)", move, text)


def _replace_copies(connection: Connection, paths: list[Path], wanted: dict[Path, str]) -> None:
    """Write the `wanted` copies and delete the other recorded `paths`. Save any edited copy first."""
    record = _read_record(connection)
    before = dict(record)
    for path in (path for path in paths if path in wanted or str(path) in record):
        present, recorded = disk.read(path), record.pop(str(path), None)
        if present is not None and recorded not in (None, _hash(present)):
            connection.rescue(path.name, present)
        ignore_file = path.with_name(git.IGNORE_FILE)
        if path in wanted:
            disk.write(ignore_file, "*\n")
            git.require_ignored(path.parent, [path.name])
            disk.write(path, wanted[path], private=True)
            record[str(path)] = _hash(wanted[path])
            continue
        disk.delete(path)
        if not any(path.parent.glob("*.md")):
            disk.remove(ignore_file, path.parents[len(Path(connection.platform.rules_folder).parts)])
    if record != before:
        disk.write(connection.folder / RECORD, json.dumps(record), private=True)


def _read_record(connection: Connection) -> dict[str, str]:
    """Return the digest of each copy, by its path."""
    return dict(json.loads(disk.read(connection.folder / RECORD) or "{}"))


def _hash(text: str) -> str:
    return hashlib.sha256(disk.to_bytes(text)).hexdigest()
