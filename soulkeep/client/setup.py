"""Connect a platform to a soul, and disconnect it."""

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
)
from soulkeep.client.bridge import Bridge
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError
from soulkeep.client.settings_files import SettingsFile
from soulkeep.client.workspace import SyncReport, Workspace, get_original_text, record_original, restore
from transfer.platforms.base import ConnectionInfo

REMAINING_RISK = (
    "An agent with a shell under the server's own account can open the database and get round approval, "
    "whatever the tool's rules say. "
    "To prevent that, run the server under an account that no agent uses."
)


@dataclass
class Plan:
    """The changes that connecting would make. Building a plan writes nothing."""

    texts: dict[str, str] = field(default_factory=dict)
    """The new text of each settings and helper file."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


def build_plan(connection: Connection) -> Plan:
    workspace = Workspace(connection)
    _require_own_files(connection, workspace)
    _require_one_mode(connection)
    response = workspace.request_sync([], "", timeout=30)
    if connection.soul not in ("", response["soul"]):
        raise ClientError(
            f"This is connected to {connection.soul}. Run `soulkeep disconnect {connection.slug}` first."
        )
    connection.soul = response["soul"]
    info = build_connection_info(connection)
    if obstacle := connection.platform.find_unsafe_setting(info):
        raise ClientError(f"{obstacle} Nothing was changed. Change that setting, and try again.")
    plan = Plan(texts=connection.platform.build_files(info))
    _plan_settings(connection, plan)
    wanted = {name: text for name, (_, text) in workspace.render_files(response).items()}
    plan.texts |= _plan_ignore_rules(connection, workspace, [*plan.texts, *wanted])
    wanted |= openclaw_user_file.plan_rewrites(connection, response)

    changing = [
        name for name, text in (wanted | plan.texts).items() if text != disk.read(connection.root / name)
    ]
    inside = [name for name in changing if name.startswith(f"{connection.platform.folder}/")]
    plan.steps = [_describe_step(connection, name, plan, response) for name in changing if name not in inside]
    if any(name.endswith(".md") for name in inside):
        plan.steps.append(f"write   {connection.platform.folder}/ (files to open on demand)")
    plan.advice += [*connection.platform.list_advice(info), REMAINING_RISK]
    plan.advice += [
        f"{name} is not in UTF-8, which {connection.platform.title} reads. Your text in it is unchanged."
        for name, text in wanted.items()
        if not disk.is_utf8(text)
    ]
    if not connection.platform.has_start_hook:
        plan.advice.insert(
            0, "This platform has no start hook. Run `soulkeep sync` to bring its files up to date."
        )
    return plan


def build_connection_info(connection: Connection) -> ConnectionInfo:
    return ConnectionInfo(
        connection.root,
        connection.mode,
        connection.soul,
        # -P keeps the project's own folders from being imported in place of ours.
        program=[Path(sys.executable).as_posix(), "-P", "-m", "soulkeep"],
        connection=connection.folder,
        off_limits=[data_dir.locate(), connections.get_config_dir()],
        prompt_hook=connection.prompt_hook,
        read_settings=lambda name: _load_user_settings(connection, name).data,
        agents_files=_find_agents_files(connection) if connection.platform.rules_folder else (),
    )


def _find_agents_files(connection: Connection) -> list[Path]:
    """List the AGENTS.md files that hold a soul, and that this connection's sessions could load."""
    roots = {other.root for other in connections.list_readable() if other.mode == "project"}
    if connection.mode == "project":
        here = connection.root
        roots = {here, *(root for root in roots if here.is_relative_to(root) or root.is_relative_to(here))}
    files = (root / "AGENTS.md" for root in sorted(roots))
    return [file for file in files if managed_blocks.MARKDOWN.split(disk.read(file) or "")[1] is not None]


def _load_user_settings(connection: Connection, name: str) -> SettingsFile:
    """Load a settings file, without the settings that this connection has applied."""
    document = SettingsFile(name, disk.read(connection.root / name) or "")
    for applied in reversed(connection.settings.get(name, {}).get("applied", [])):
        document.revert(applied)
    return document


def _list_others(connection: Connection) -> list[Connection]:
    return [other for other in connections.load_all(connection.root) if other.folder != connection.folder]


def _require_own_files(connection: Connection, workspace: Workspace) -> None:
    """Refuse to share a file with another connection: each would take the other's text for an edit."""
    ours = {workspace.get_path(name).resolve() for name in workspace.slots}
    for other in _list_others(connection):
        for slot in other.platform.list_slots(other.mode):
            path = (other.root / slot.name).resolve()
            if path in ours:
                raise ClientError(
                    f"{path} already holds a soul, for {other.platform.title}. Disconnect that first."
                )


def _require_one_mode(connection: Connection) -> None:
    platform = connection.platform
    if connection.written or not platform.loads_both_modes:
        return
    for other in _list_others(connection):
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
    """Reapply the settings of the other connections that adding or removing this one affects."""
    for other in _list_others(connection):
        # Both connections may use one settings file outside the project, and disconnecting has removed the
        # values that both had set.
        shared = any(Path(name).is_absolute() for name in other.settings.keys() & connection.settings.keys())
        near = other.mode == "user" or other.reaches(connection.root) or connection.reaches(other.root)
        in_agents_file = connection.mode == "project" and any(
            slot.name == "AGENTS.md" and slot.shared
            for slot in connection.platform.list_slots(connection.mode)
        )
        affected = (disconnecting and shared) or (in_agents_file and near and other.platform.rules_folder)
        if affected and other.root.is_dir():
            with other.locked():
                other_plan = Plan()
                _plan_settings(other, other_plan)
                _write(other, other_plan)


def _plan_settings(connection: Connection, plan: Plan) -> None:
    wanted = connection.platform.build_settings(build_connection_info(connection))
    for name in dict.fromkeys(setting.file for setting in wanted):
        text = disk.read(connection.root / name) or ""
        document, earlier = _load_user_settings(connection, name), connection.settings.get(name, {})
        unchanged = SettingsFile(name, text).data
        done = [document.apply(setting) for setting in wanted if setting.file == name]
        plan.texts[name] = text if document.data == unchanged else document.render()
        # Once someone else has changed the file, restoring the original would lose their change.
        pristine = earlier.get("digest", _hash(text)) == _hash(text)
        plan.settings[name] = {
            "applied": list(filter(None, done)),
            "digest": _hash(plan.texts[name]) if pristine else "",
        }


def _plan_ignore_rules(connection: Connection, workspace: Workspace, names: list[str]) -> dict[str, str]:
    """Return ignore files that cover private files, and new files, which contain this machine's paths."""
    ours = [
        name
        for name in names
        if not Path(name).is_absolute()
        and not name.startswith(f"{connection.platform.folder}/")
        and (workspace.slots[name].private if name in workspace.slots else _is_new(connection, name))
    ]
    # The connection's own folder ignores itself, and does not depend on the rules above it.
    texts = {f"{connection.platform.folder}/{git.IGNORE_FILE}": "*\n"}
    for file, prefix in git.find_ignore_files(connection.root).items():
        rules = "".join(f"{prefix}{name}\n" for name in sorted(ours))
        theirs = disk.read(connection.root / file) or ""
        disk.require_extendable(file, theirs)
        texts[file] = connection.ignore_block.put(theirs, rules)
    return texts


def _is_new(connection: Connection, name: str) -> bool:
    if name in connection.originals:
        return connection.originals[name] is None
    return not (connection.root / name).exists()


def _describe_step(connection: Connection, name: str, plan: Plan, response: dict[str, Any]) -> str:
    keys = dict.fromkeys(
        ".".join(applied["keys"]) for applied in plan.settings.get(name, {}).get("applied", [])
    )
    what = f" ({', '.join(keys)})" if keys else ""
    if not (connection.root / name).exists():
        return f"create  {name}{what}"
    if name in response["absorbed"]:
        return f"replace {name} (the soul holds its text word for word)"
    return f"update  {name}{what}" if name in connection.originals else f"add to  {name}{what}"


def _write(connection: Connection, plan: Plan) -> None:
    for name in plan.texts:
        record_original(connection, name)
    connection.settings |= plan.settings
    connection.save()
    for name, text in plan.texts.items():
        if text != disk.read(connection.root / name):
            disk.write(connection.root / name, text)


def connect(connection: Connection, plan: Plan) -> SyncReport:
    if not connection.written:
        # Notes from before the connection are for `soulkeep import`, which previews them.
        native_memory.mark_read(connection, native_memory.list_edits(connection))
    connection.guards_groups = connection.platform.has_groups
    # This includes the ignore rules, which must be in place before the sync writes anything private.
    _write(connection, plan)
    report = Workspace(connection).sync()
    _update_others(connection, disconnecting=False)
    # Cache the tools, so that the bridge can start and queue writes while the server is down.
    if connection.platform.has_mcp:
        with suppress(ClientError):
            Bridge(connection.server, connection).refresh()
    return report


def disconnect(connection: Connection) -> list[str]:
    """Restore every file. Keep others' changes to the files, and any write that is still unsent."""
    try:
        messages = outbox.flush(connection, 30) + Workspace(connection).sync().messages
    except ClientError as error:
        messages = [str(error)]
    rests = {name: _strip_settings(connection, name) for name in connection.settings}
    for name in connection.originals.keys() - rests.keys():
        is_ignore_file = Path(name).name in (git.IGNORE_FILE, "exclude")
        if is_ignore_file and not name.startswith(connection.platform.folder):
            rests[name] = _strip_ignore_rules(connection, name)
    session_rules.clear(connection)
    messages += Workspace(connection).clear()
    for name in list(connection.originals):
        restore(connection, name, rests.get(name))
    _update_others(connection, disconnecting=True)

    if unsent := outbox.list_pending(connection):
        messages.append(f"{len(unsent)} writes were not sent, and are kept in {unsent[0].parent}.")
    disk.delete(connection.folder / connections.FILE)
    if not unsent and not (connection.folder / "rescued").exists():
        connection.empty_folder()
    return messages


def _strip_settings(connection: Connection, name: str) -> str | None:
    """Return the file without Soulkeep's settings, or None if the original can simply be restored."""
    text, recorded = disk.read(connection.root / name), connection.settings[name]
    if text is None or _hash(text) == recorded["digest"]:
        return None
    document, original = _load_user_settings(connection, name), get_original_text(connection, name)
    if document.is_json and json_edits.list_comments(original) and not json_edits.list_comments(text):
        # A program has saved the file without its comments, so apply the settings to the commented original.
        commented = SettingsFile(name, original)
        commented.data = document.data
        return commented.render()
    rest = document.render()
    return rest if document.data or original or json_edits.list_comments(rest) or "#" in rest else ""


def _strip_ignore_rules(connection: Connection, name: str) -> str:
    rest = connection.ignore_block.remove(disk.read(connection.root / name) or "")
    original = get_original_text(connection, name)
    # Drop the line break that was added to give the block a line of its own.
    return original if rest == f"{original}\n" and original[-1:] not in "\n" else rest


def _hash(text: str) -> str:
    return hashlib.sha256(disk.to_bytes(text)).hexdigest()
