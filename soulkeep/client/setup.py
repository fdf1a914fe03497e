"""Connecting a platform to a soul, and undoing it."""

import hashlib
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soulkeep import data_dir
from soulkeep.client import (
    connections,
    disk,
    git,
    json_edits,
    managed_blocks,
    native_memory,
    openclaw_user_file,
    outbox,
    session_rules,
    workspace,
)
from soulkeep.client.bridge import Bridge
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError
from soulkeep.client.settings_files import Document
from soulkeep.client.workspace import Workspace
from transfer.platforms.base import Wiring

REMAINING_RISK = (
    "Deny rules are not a wall. An agent with a free shell under the server's own account can still open the "
    "database, and get round approval. To prevent that, run the server under an account that no agent uses."
)


@dataclass
class Plan:
    """What connecting would do. Making one changes nothing."""

    texts: dict[str, str] = field(default_factory=dict)
    """The settings and helper files, as they will be."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def plan(connection: Connection) -> Plan:
    space = Workspace(connection)
    _require_own_files(connection, space)
    _require_one_mode(connection)
    answer = space.ask([], "", timeout=30)
    if connection.soul not in ("", answer["soul"]):
        raise ClientError(
            f"This is connected to {connection.soul}. Run `soulkeep disconnect {connection.slug}` first."
        )
    connection.soul = answer["soul"]
    wiring = build_wiring(connection)
    if obstacle := connection.platform.obstacle(wiring):
        raise ClientError(f"{obstacle} Nothing was changed. Change that setting, and try again.")
    made = Plan(texts=connection.platform.files(wiring))
    _plan_settings(connection, made)
    wanted = {name: text for name, (_, text) in space.wanted(answer).items()}
    made.texts |= _ignore_rules(connection, space, [*made.texts, *wanted])
    wanted |= openclaw_user_file.plan(connection, answer)

    changing = [
        name for name, text in (wanted | made.texts).items() if text != disk.read(connection.root / name)
    ]
    inside = [name for name in changing if name.startswith(f"{connection.platform.folder}/")]
    made.steps = [_step(connection, name, made, answer) for name in changing if name not in inside]
    if any(name.endswith(".md") for name in inside):
        made.steps.append(f"write   {connection.platform.folder}/ (files to open on demand)")
    made.advice += [*connection.platform.advice(wiring), REMAINING_RISK]
    made.advice += [
        f"{name} is not in UTF-8, which {connection.platform.title} reads. Your text in it is unchanged."
        for name, text in wanted.items()
        if not disk.is_utf8(text)
    ]
    if not connection.platform.has_start_hook:
        made.advice.insert(
            0, "This platform has no start hook. Run `soulkeep sync` to bring its files up to date."
        )
    return made


def build_wiring(connection: Connection) -> Wiring:
    return Wiring(
        connection.root,
        connection.mode,
        connection.soul,
        # -P keeps the project's own folders from being imported in place of ours.
        program=[Path(sys.executable).as_posix(), "-P", "-m", "soulkeep"],
        connection=connection.folder,
        off_limits=[data_dir.locate(), connections.home()],
        prompt_hook=connection.prompt_hook,
        read_settings=lambda name: _users_own(connection, name).data,
        agents_files=_find_agents_files(connection) if connection.platform.rules_folder else (),
    )


def _find_agents_files(connection: Connection) -> list[Path]:
    roots = {other.root for other in connections.list_readable() if other.mode == "project"}
    if connection.mode == "project":
        here = connection.root
        roots = {here, *(root for root in roots if here.is_relative_to(root) or root.is_relative_to(here))}
    files = (root / "AGENTS.md" for root in sorted(roots))
    return [file for file in files if managed_blocks.MARKDOWN.split(disk.read(file) or "")[1] is not None]


def _users_own(connection: Connection, name: str) -> Document:
    """A settings file without what this connection has set in it."""
    document = Document(name, disk.read(connection.root / name) or "")
    for applied in reversed(connection.settings.get(name, {}).get("applied", [])):
        document.revert(applied)
    return document


def _others(connection: Connection) -> list[Connection]:
    return [other for other in connections.known(connection.root) if other.folder != connection.folder]


def _require_own_files(connection: Connection, space: Workspace) -> None:
    """Two connections in one file would each take the other's text for an edit."""
    ours = {space.path(name).resolve() for name in space.slots}
    for other in _others(connection):
        for slot in other.platform.slots(other.mode):
            if (path := (other.root / slot.name).resolve()) in ours:
                raise ClientError(
                    f"{path} already holds a soul, for {other.platform.title}. Disconnect that first."
                )


def _require_one_mode(connection: Connection) -> None:
    platform = connection.platform
    if connection.written or not platform.loads_both_modes:
        return
    for other in _others(connection):
        if other.slug != connection.slug or other.mode == connection.mode or not other.root.is_dir():
            continue
        where = "for every project" if other.mode == "user" else f"in {other.root}"
        command = f"soulkeep disconnect {other.slug}"
        undo = f"`{command} --user`" if other.mode == "user" else f"`{command}` there"
        raise ClientError(
            f"{platform.title} is already connected {where}, as {other.soul}, and would load a soul twice. "
            f"Nothing was changed. Keep that connection, or first run {undo}."
        )


def _update_others(connection: Connection, *, disconnecting: bool) -> None:
    """Set again what other connections need, now that this one has come or gone."""
    for other in _others(connection):
        # A settings file outside the project may serve both, and has lost what both had set.
        shared = any(Path(name).is_absolute() for name in other.settings.keys() & connection.settings.keys())
        near = other.mode == "user" or other.reaches(connection.root) or connection.reaches(other.root)
        in_agents_file = connection.mode == "project" and any(
            slot.name == "AGENTS.md" and slot.shared for slot in connection.platform.slots(connection.mode)
        )
        affected = (disconnecting and shared) or (in_agents_file and near and other.platform.rules_folder)
        if affected and other.root.is_dir():
            with other.locked():
                _plan_settings(other, again := Plan())
                _write(other, again)


def _plan_settings(connection: Connection, made: Plan) -> None:
    wanted = connection.platform.settings(build_wiring(connection))
    for name in dict.fromkeys(setting.file for setting in wanted):
        text = disk.read(connection.root / name) or ""
        document, earlier = _users_own(connection, name), connection.settings.get(name, {})
        unchanged = Document(name, text).data
        done = [document.apply(setting) for setting in wanted if setting.file == name]
        made.texts[name] = text if document.data == unchanged else document.text()
        # Once someone else has changed the file, its first copy is no longer the way back.
        pristine = earlier.get("digest", _digest(text)) == _digest(text)
        made.settings[name] = {
            "applied": list(filter(None, done)),
            "digest": _digest(made.texts[name]) if pristine else "",
        }


def _ignore_rules(connection: Connection, space: Workspace, names: list[str]) -> dict[str, str]:
    """Keep out of git what is private, and each new file, since those name paths of this machine."""
    ours = [
        name
        for name in names
        if not Path(name).is_absolute()
        and not name.startswith(f"{connection.platform.folder}/")
        and (space.slots[name].private if name in space.slots else _is_new(connection, name))
    ]
    # A folder that ignores itself needs nothing of the rules above it.
    texts = {f"{connection.platform.folder}/{git.IGNORE_FILE}": "*\n"}
    for file, prefix in git.ignore_files(connection.root).items():
        rules = "".join(f"{prefix}{name}\n" for name in sorted(ours))
        theirs = disk.read(connection.root / file) or ""
        disk.require_extendable(file, theirs)
        texts[file] = connection.ignore_block.put(theirs, rules)
    return texts


def _is_new(connection: Connection, name: str) -> bool:
    if name in connection.originals:
        return connection.originals[name] is None
    return not (connection.root / name).exists()


def _step(connection: Connection, name: str, made: Plan, answer: dict[str, Any]) -> str:
    keys = dict.fromkeys(
        ".".join(applied["keys"]) for applied in made.settings.get(name, {}).get("applied", [])
    )
    what = f" ({', '.join(keys)})" if keys else ""
    if not (connection.root / name).exists():
        return f"create  {name}{what}"
    if name in answer["absorbed"]:
        return f"replace {name} (the soul holds its text word for word)"
    return f"update  {name}{what}" if name in connection.originals else f"add to  {name}{what}"


def _write(connection: Connection, made: Plan) -> None:
    for name in made.texts:
        workspace.remember_original(connection, name)
    connection.settings |= made.settings
    connection.save()
    for name, text in made.texts.items():
        if text != disk.read(connection.root / name):
            disk.write(connection.root / name, text)


def connect(connection: Connection, made: Plan) -> workspace.Report:
    if not connection.written:
        # Notes from before the connection are for `soulkeep import`, which previews them.
        native_memory.mark_read(connection, native_memory.edits(connection))
    # The ignore rules are among these, and so are in place before anything private is written.
    connection.guards_groups = connection.platform.has_groups
    _write(connection, made)
    report = Workspace(connection).sync()
    _update_others(connection, disconnecting=False)
    # With a copy of the tools, the bridge can start, and queue writes, while the server is away.
    if connection.platform.has_mcp:
        with suppress(ClientError):
            Bridge(connection.server, connection).refresh()
    return report


def disconnect(connection: Connection) -> list[str]:
    """Put every file back. What others changed meanwhile stays, and what was not yet sent is kept."""
    try:
        messages = outbox.flush(connection, 30) + Workspace(connection).sync().messages
    except ClientError as error:
        messages = [str(error)]
    rests = {name: _without_settings(connection, name) for name in connection.settings}
    for name in connection.originals.keys() - rests.keys():
        if Path(name).name in (git.IGNORE_FILE, "exclude") and not name.startswith(
            connection.platform.folder
        ):
            rests[name] = _without_rules(connection, name)
    session_rules.clear(connection)
    messages += Workspace(connection).clear()
    for name in list(connection.originals):
        workspace.restore(connection, name, rests.get(name))
    _update_others(connection, disconnecting=True)

    if unsent := outbox.waiting(connection):
        messages.append(f"{len(unsent)} writes were not sent, and are kept in {unsent[0].parent}.")
    disk.delete(connection.folder / connections.FILE)
    if not unsent and not (connection.folder / "rescued").exists():
        connection.empty_folder()
    return messages


def _without_settings(connection: Connection, name: str) -> str | None:
    """The file with our settings taken out, or None if nothing else has changed in it."""
    text, noted = disk.read(connection.root / name), connection.settings[name]
    if text is None or _digest(text) == noted["digest"]:
        return None
    document, original = _users_own(connection, name), workspace.original_text(connection, name)
    if document.is_json and json_edits.comments(original) and not json_edits.comments(text):
        # A program has saved the file without its comments, so its settings go into the copy that has them.
        commented = Document(name, original)
        commented.data = document.data
        return commented.text()
    rest = document.text()
    return rest if document.data or original or json_edits.comments(rest) or "#" in rest else ""


def _without_rules(connection: Connection, name: str) -> str:
    rest = connection.ignore_block.outside(disk.read(connection.root / name) or "")
    original = workspace.original_text(connection, name)
    # The block needed a line of its own.
    return original if rest == f"{original}\n" and original[-1:] not in "\n" else rest


def _digest(text: str) -> str:
    return hashlib.sha256(disk.to_bytes(text)).hexdigest()
