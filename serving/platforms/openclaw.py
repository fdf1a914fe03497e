import json
import os
from collections.abc import Mapping
from pathlib import Path

from serving.platforms.base import PRIVATE, Mode, Piece, Platform, Setting, Slot, Wiring, utf16_units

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
    "description": "Keeps the owner's private text from group chats.",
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
USER_FILE = "What you know of your owner is in MEMORY.md, and not in this file, which group chats load too.\n"


def _is_character(piece: Piece) -> bool:
    return piece.path.startswith("core/") or piece.path == "self/persona.md"


class OpenClaw(Platform):
    slug, title, unit = "openclaw", "OpenClaw", "UTF-16 units"
    total_limit = 60_000
    end_seconds = 5
    has_groups = has_start_hook = True
    memory_folder = "memory/soulkeep/"
    notebooks = ("MEMORY.md", "memory/*.md")

    def size(self, text: str) -> int:
        return utf16_units(text)

    def slots(self, mode: Mode) -> list[Slot]:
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

    def export_files(self) -> dict[str, str]:
        return {"USER.md": USER_FILE}

    def skills(self, mode: Mode) -> str:
        return "skills"

    def user_root(self) -> Path:
        return _state_folder() / "workspace"

    def neighbours(self, root: Path, mode: Mode) -> list[Path]:
        return [root / "USER.md", root / "BOOTSTRAP.md"]

    def settings(self, wiring: Wiring) -> list[Setting]:
        config = _config()
        settings = [
            # One file serves every workspace, so each soul's server has a name of its own.
            Setting(config, ["mcp", "servers", f"soulkeep-{wiring.soul}"], wiring.mcp_server()),
            Setting(config, ["plugins", "load", "paths"], str(wiring.connection / GUARD), in_list=True),
            Setting(config, ["plugins", "entries", _guard_id(wiring), "enabled"], True),
        ]
        if wiring.setting(config, "plugins", "allow"):
            settings.append(Setting(config, ["plugins", "allow"], _guard_id(wiring), in_list=True))
        if _runs_every_hook(wiring):
            folder = str(wiring.root / "hooks/soulkeep")
            return [
                *settings,
                Setting(config, ["hooks", "internal", "load", "extraDirs"], folder, in_list=True),
            ]
        return [*settings, Setting(config, ["hooks", "internal", "entries", "soulkeep", "enabled"], True)]

    def files(self, wiring: Wiring) -> dict[str, str]:
        commands = {event: wiring.command("hook", event) for event in ("start", "end")}
        root, guard = {"root": str(wiring.root)}, wiring.connection / GUARD
        # Of the hooks with one name in extra folders, OpenClaw loads only the last.
        name = f"soulkeep-{wiring.connection.name}" if _runs_every_hook(wiring) else "soulkeep"
        return {
            "hooks/soulkeep/HOOK.md": HOOK.replace("NAME", name),
            "hooks/soulkeep/handler.js": _script("openclaw_hook.js", root | commands),
            f"{guard}/package.json": json.dumps(GUARD_PACKAGE),
            f"{guard}/openclaw.plugin.json": json.dumps({**GUARD_MANIFEST, "id": _guard_id(wiring)}),
            f"{guard}/index.js": _script(
                "openclaw_guard.js",
                {**root, "id": _guard_id(wiring), "folder": self.folder, "private": PRIVATE},
            ),
        }

    def obstacle(self, wiring: Wiring) -> str:
        config = _config()
        denied = wiring.setting(config, "plugins", "deny") or []
        if wiring.setting(config, "plugins", "enabled") is False or _guard_id(wiring) in denied:
            return f"{config} switches off the plugin that keeps your private text from group chats."
        return ""

    def advice(self, wiring: Wiring) -> list[str]:
        config = _config()
        advice = [
            "Restart the gateway.",
            "New notes in MEMORY.md and memory/ become memories. `soulkeep import` takes earlier ones.",
            "Group chats get none of your private text, and no tool that could read it, such as the shell. "
            f"`plugins.entries.{_guard_id(wiring)}.config.groupTools` allows them more.",
        ]
        if wiring.setting(config, "hooks", "internal", "enabled") is False:
            advice.append("Your settings switch hooks off, so run `soulkeep sync`. Groups then load USER.md.")
        bindings = wiring.setting(config, "bindings") or []
        scopes = [
            wiring.setting(config, "session"),
            *(b.get("session") for b in bindings if isinstance(b, dict)),
        ]
        if any(isinstance(scope, dict) and scope.get("groupScope") == "main" for scope in scopes):
            advice.append('Groups with `groupScope: "main"` share your own session, and all that it knows.')
        return advice


def _config() -> str:
    return os.getenv("OPENCLAW_CONFIG_PATH") or str(_state_folder() / "openclaw.json")


def _guard_id(wiring: Wiring) -> str:
    return f"{GUARD}-{wiring.connection.name.rpartition('-')[2]}"


def _runs_every_hook(wiring: Wiring) -> bool:
    """So it does with hooks on and none named. Naming ours would switch the others off."""
    hooks = wiring.setting(_config(), "hooks", "internal")
    return isinstance(hooks, dict) and hooks.get("enabled") is True and not hooks.get("entries")


def _script(name: str, connection: Mapping[str, object]) -> str:
    sources = (Path(__file__).with_name(file).read_text() for file in ("openclaw_groups.js", name))
    return "\n".join([f"const connection = {json.dumps(connection)};", *sources])


def _state_folder() -> Path:
    return Path(os.getenv("OPENCLAW_STATE_DIR") or Path.home() / ".openclaw")


PLATFORM = OpenClaw()
