"""OpenClaw: workspace files, a hook, an MCP server, and a plugin that guards private text."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from textlib.length import count_utf16_units
from transfer.platforms.base import PRIVATE, ConnectionInfo, Mode, Piece, Platform, Setting, Slot
from transfer.platforms.openclaw_config import find_config, is_set_up, list_agent_folders, list_workspaces
from transfer.platforms.openclaw_notes import USER_FILE

FILE_UNITS = 20_000
HOOK = """---
name: NAME
description: Syncs the workspace with Soulkeep before each run, and closes sessions there.
metadata: {"openclaw": {"events": ["agent:bootstrap", "command:new", "command:reset", "session:auto-reset"]}}
---

Written by `soulkeep connect`.
"""
GUARD = "soulkeep-guard"
GUARD_MANIFEST = {
    "name": "Soulkeep guard",
    "description": "Gives private text and memories to the owner's conversations, and to no group chat.",
    "activation": {"onStartup": True},
    "configSchema": {
        "type": "object",
        "additionalProperties": False,
        "properties": {"groupTools": {"type": "array", "items": {"type": "string"}}},
    },
}
GUARD_PACKAGE = {
    "name": GUARD,
    "version": "1.0.0",
    "type": "module",
    "openclaw": {"extensions": ["./index.js"]},
}
WORKING_MEMORY = re.compile(r'^<section name="working-memory">$.*?^</section>$\n*', re.MULTILINE | re.DOTALL)


def _is_character(piece: Piece) -> bool:
    return piece.path.startswith("core/") or piece.path == "self/persona.md"


class OpenClaw(Platform):
    slug, title = "openclaw", "OpenClaw"
    total_limit = 60_000
    end_seconds = 5
    has_groups = has_start_hook = has_prompt_hook = True
    logs_every_project = False
    memory_folder = "memory/soulkeep/"
    notebooks = ("MEMORY.md", "USER.md", "memory/*.md")

    def measure(self, text: str) -> int:
        return count_utf16_units(text)

    def list_slots(self, mode: Mode) -> list[Slot]:
        return [
            Slot(
                "SOUL.md", FILE_UNITS, lambda piece: piece.path in ("self/identity.md", "baseline"), bare=True
            ),
            # Group chats get every file but MEMORY.md, and subagents get AGENTS.md alone.
            Slot("AGENTS.md", FILE_UNITS, lambda piece: not _is_character(piece)),
            Slot("IDENTITY.md", FILE_UNITS, opening="# Identity\n\n- **Name:** {name}\n\n"),
            Slot("AGENTS.md", FILE_UNITS),
            Slot(
                "MEMORY.md",
                FILE_UNITS,
                lambda piece: piece.private,
                private=True,
                shared=True,
                for_memories=True,
            ),
        ]

    def get_export_files(self) -> dict[str, str]:
        return {"USER.md": USER_FILE}

    def get_skills_folder(self, mode: Mode) -> str:
        return "skills"

    def get_user_root(self) -> Path:
        return list_workspaces()[0]

    def find_project_root(self, here: Path) -> Path | None:
        """Return the workspace around `here`, or None for the default one: OpenClaw loads no other folder."""
        # An export asks about no folder in particular, and an earlier connection must be found again.
        if not here.is_absolute() or (here / "hooks/soulkeep/handler.js").exists():
            return here
        around = [folder for folder in list_workspaces() if here.resolve().is_relative_to(folder)]
        if around:
            return max(around, key=lambda folder: len(folder.parts))
        # With no workspace on this machine, the folder may be meant for a container's.
        return None if is_set_up() else here

    def list_history_folders(self, root: Path) -> list[Path]:
        return list_agent_folders(root)

    def list_other_loaded_files(self, root: Path, mode: Mode) -> list[Path]:
        return [root / "USER.md", root / "BOOTSTRAP.md"]

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        config = find_config()
        settings = [
            # One file serves every workspace, so each soul's server has a name of its own.
            Setting(config, ["mcp", "servers", f"soulkeep-{info.soul}"], info.build_mcp_server()),
            Setting(config, ["plugins", "load", "paths"], str(info.connection / GUARD), in_list=True),
            Setting(config, ["plugins", "entries", _get_guard_id(info), "enabled"], True),
            # Without this permission, the plugin can add nothing to a prompt.
            Setting(
                config, ["plugins", "entries", _get_guard_id(info), "hooks", "allowConversationAccess"], True
            ),
        ]
        if info.get_setting(config, "plugins", "allow"):
            settings.append(Setting(config, ["plugins", "allow"], _get_guard_id(info), in_list=True))
        if _runs_every_hook(info):
            folder = str(info.root / "hooks/soulkeep")
            return [
                *settings,
                Setting(config, ["hooks", "internal", "load", "extraDirs"], folder, in_list=True),
            ]
        return [*settings, Setting(config, ["hooks", "internal", "entries", "soulkeep", "enabled"], True)]

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        guard = info.connection / GUARD
        connection = {
            "id": _get_guard_id(info),
            "root": str(info.root),
            "file": str(info.connection / "connection.json"),
            "hooks": {
                event: info.build_command("hook", event) for event in ("start", "prompt", "stop", "end")
            },
        }
        # Of the hooks with one name in extra folders, OpenClaw loads only the last.
        name = f"soulkeep-{info.connection.name}" if _runs_every_hook(info) else "soulkeep"
        return {
            "hooks/soulkeep/HOOK.md": HOOK.replace("NAME", name),
            "hooks/soulkeep/handler.js": _build_script("openclaw_hook.js", connection),
            f"{guard}/package.json": json.dumps(GUARD_PACKAGE),
            f"{guard}/openclaw.plugin.json": json.dumps({**GUARD_MANIFEST, "id": _get_guard_id(info)}),
            f"{guard}/index.js": _build_script(
                "openclaw_guard.js", {**connection, "folder": self.folder, "private": PRIVATE}
            ),
            f"{guard}/conversations.js": _build_script(
                "openclaw_conversations.js", {**connection, "capture": info.prompt_hook}
            ),
        }

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        return {**event, "last_assistant_message": event.get("reply")}

    def format_output(self, hook: str, text: str) -> str:
        """Drop working memory from a turn's context, since each run loads it afresh from MEMORY.md."""
        return WORKING_MEMORY.sub("", text).strip() if hook == "prompt" else text

    def has_person(self, event: dict[str, Any]) -> bool:
        """Trust the plugin, which knows who wrote. The hook of a 0.2.0 connection does not send `direct`."""
        return event.get("direct", True) is True

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        config, workspaces, problems = find_config(), list_workspaces(), []
        plugin = ("plugins", "entries", _get_guard_id(info))
        if info.root not in workspaces:
            problems.append(
                (
                    f"{info.root} is not OpenClaw's workspace, so it loads nothing from there.",
                    f"Set `agents.defaults.workspace` in {config} to that folder. Or run "
                    "`soulkeep disconnect openclaw` there, and then `soulkeep connect openclaw --user`.",
                )
            )
        if not (info.connection / GUARD / "conversations.js").exists():
            problems.append(
                (
                    "The plugin is missing or out of date, so prompts may lack your private text.",
                    "Run `soulkeep connect openclaw` again, and restart the gateway.",
                )
            )
        if obstacle := self.find_unsafe_setting(info):
            problems.append((obstacle, "Switch it on, and restart the gateway."))
        blocking = [
            (("hooks", "internal", "enabled"), False, "nothing is synced and groups load USER.md"),
            (("agents", "defaults", "contextInjection"), "never", "the soul is not loaded"),
            ((*plugin, "hooks", "allowPromptInjection"), False, "no memories reach a prompt"),
        ]
        problems += [
            (f"`{'.'.join(keys)}` is {json.dumps(value)}, so {effect}.", f"Remove it from {config}.")
            for keys, value, effect in blocking
            if info.get_setting(config, *keys) == value
        ]
        channels = _list_channels_without_owner(info) if info.prompt_hook else []
        if channels:
            problems.append(
                (
                    f"OpenClaw does not know who you are on {', '.join(channels)}, so none of it is stored.",
                    f"Add your id to `commands.ownerAllowFrom` in {config}, as `{channels[0]}:ID`.",
                )
            )
        return problems

    def find_unsafe_setting(self, info: ConnectionInfo) -> str:
        config = find_config()
        denied = info.get_setting(config, "plugins", "deny") or []
        if info.get_setting(config, "plugins", "enabled") is False or _get_guard_id(info) in denied:
            return f"{config} switches off the plugin that keeps your private text from group chats."
        return ""

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        config = find_config()
        advice = [
            "Restart the gateway.",
            "New notes in MEMORY.md, USER.md and memory/ become memories. `soulkeep import` takes old ones.",
            "Group chats get none of your private text, and no tool that could read it, such as the shell. "
            f"`plugins.entries.{_get_guard_id(info)}.config.groupTools` allows them more.",
        ]
        if info.get_setting(config, "hooks", "internal", "enabled") is False:
            advice.append("Your settings switch hooks off, so run `soulkeep sync`. Groups then load USER.md.")
        bindings = info.get_setting(config, "bindings") or []
        scopes = [
            info.get_setting(config, "session"),
            *(b.get("session") for b in bindings if isinstance(b, dict)),
        ]
        if any(isinstance(scope, dict) and scope.get("groupScope") == "main" for scope in scopes):
            advice.append('Groups with `groupScope: "main"` share your own session, and all that it knows.')
        return advice


def _get_guard_id(info: ConnectionInfo) -> str:
    return f"{GUARD}-{info.connection.name.rpartition('-')[2]}"


def _runs_every_hook(info: ConnectionInfo) -> bool:
    """Return whether hooks are on and none is named. Naming Soulkeep's would then switch the others off."""
    hooks = info.get_setting(find_config(), "hooks", "internal")
    return isinstance(hooks, dict) and hooks.get("enabled") is True and not hooks.get("entries")


def _build_script(name: str, connection: Mapping[str, object]) -> str:
    sources = (
        Path(__file__).with_name(file).read_text(encoding="utf-8") for file in ("openclaw_shared.js", name)
    )
    return "\n".join([f"const connection = {json.dumps(connection)};", *sources])


def _list_channels_without_owner(info: ConnectionInfo) -> list[str]:
    """List the channels where the owner is unknown. One that allows a single sender needs no named owner."""
    config = find_config()
    channels = info.get_setting(config, "channels")
    if info.get_setting(config, "commands", "ownerAllowFrom") or not isinstance(channels, dict):
        return []
    return [
        name
        for name, channel in channels.items()
        if name not in ("defaults", "modelByChannel")
        and isinstance(channel, dict)
        and channel.get("enabled") is not False
        and (len(channel.get("allowFrom") or []) != 1 or "*" in channel["allowFrom"])
    ]


PLATFORM = OpenClaw()
