"""OpenCode: one plugin loads the soul, runs the hooks and adds the MCP server. No settings file changes."""

import json
import os
from pathlib import Path
from typing import Any

from textlib.length import count_utf16_units
from transfer.platforms import hook_output
from transfer.platforms.base import DATABASE_COMMANDS, ConnectionInfo, Mode, Platform, Slot


class OpenCode(Platform):
    slug, title = "opencode", "OpenCode"
    # OpenCode has no limit of its own.
    hook_limit = 20_000
    has_prompt_hook = limits_unattended_runs = True

    def measure(self, text: str) -> int:
        return count_utf16_units(text)

    def list_slots(self, mode: Mode) -> list[Slot]:
        # A new AGENTS.md would switch off a CLAUDE.md beside it, so a connection makes none.
        return [
            Slot("AGENTS.md" if mode == "export" else f"{_get_config_folder(mode)}soulkeep.md", private=True)
        ]

    def get_skills_folder(self, mode: Mode) -> str:
        return f"{_get_config_folder(mode)}skills"

    def get_user_root(self) -> Path:
        return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        connection = {
            "hooks": {hook: info.build_command("hook", hook) for hook in ("start", "prompt", "stop", "end")},
            "mcp": info.build_command("mcp"),
            "capture": info.prompt_hook,
            "files": str(info.root / self.folder),
            "offLimits": [str(folder) for folder in info.off_limits],
            "databaseCommands": DATABASE_COMMANDS,
        }
        source = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
        plugin = f"{source}\nconst connection = {json.dumps(connection, indent=2)};\n"
        return {f"{_get_config_folder(info.mode)}plugins/soulkeep.js": plugin}

    def format_output(self, hook: str, text: str) -> str:
        return hook_output.read_reminder(text) if hook == "stop" else text

    def has_person(self, event: dict[str, Any]) -> bool:
        return event.get("has_person") is True

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        return int(event.get("tool_calls", 0))

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        switches = ["OPENCODE_PURE", *(["OPENCODE_DISABLE_PROJECT_CONFIG"] * (info.mode == "project"))]
        return [
            (f"{name} keeps OpenCode from loading Soulkeep's plugin.", f"Unset {name}.")
            for name in switches
            if os.getenv(name, "").lower() in ("1", "true")
        ]

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return ["Restart OpenCode, so that it loads Soulkeep's plugin."]


def _get_config_folder(mode: Mode) -> str:
    return "" if mode == "user" else ".opencode/"


PLATFORM = OpenCode()
