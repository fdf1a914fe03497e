"""Codex: a block in AGENTS.md, four hooks, command rules and an MCP server."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from transfer.history.readers import codex as codex_log
from transfer.platforms.base import DATABASE_COMMANDS, ConnectionInfo, Mode, Platform, Setting, Slot

HOOK_COMMANDS = {"SessionStart": "start", "UserPromptSubmit": "prompt", "Stop": "stop", "SessionEnd": "end"}
RULES = """# Written by soulkeep connect.
prefix_rule(
    pattern = ["soulkeep", {commands}],
    decision = "forbidden",
    justification = "This opens Soulkeep's database. Use the soulkeep tools, and propose changes.",
)
"""


class Codex(Platform):
    slug, title, unit = "codex", "Codex", "bytes"
    total_limit = 32 * 1024
    hook_limit = 10_000
    end_seconds = 1.5
    has_prompt_hook = limits_unattended_runs = loads_both_modes = True

    def measure(self, text: str) -> int:
        return len(text.encode())

    def list_slots(self, mode: Mode) -> list[Slot]:
        # A project's AGENTS.md is usually committed. The user's shares the size limit with each project's.
        limit = self.total_limit * 3 // 4 if mode == "user" else self.total_limit
        return [Slot("AGENTS.md", limit, private=mode != "project", shared=True)]

    def get_skills_folder(self, mode: Mode) -> str:
        return "skills" if mode == "user" else ".agents/skills"

    def get_user_root(self) -> Path:
        return Path(os.getenv("CODEX_HOME") or Path.home() / ".codex")

    def list_other_loaded_files(self, root: Path, mode: Mode) -> list[Path]:
        if mode == "user":
            return []
        lineage = [root, *root.parents]
        top = next((depth for depth, folder in enumerate(lineage) if (folder / ".git").exists()), 0)
        return [_find_agents_file(folder) for folder in (self.get_user_root(), *lineage[1 : top + 1])]

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        hooks, config = (_get_config_folder(info) + name for name in ("hooks.json", "config.toml"))
        # The hook limits its own output, so Codex need not truncate it.
        start = {
            "matcher": "startup|resume|clear|compact",
            **info.build_hook("start", 15, additionalContextLimit=0),
        }
        prompt = info.build_hook("prompt", 10, additionalContextLimit=0)
        return [
            Setting(hooks, ["hooks", "SessionStart"], start, in_list=True),
            *([Setting(hooks, ["hooks", "UserPromptSubmit"], prompt, True)] if info.prompt_hook else []),
            Setting(hooks, ["hooks", "Stop"], info.build_hook("stop", 10), in_list=True),
            Setting(hooks, ["hooks", "SessionEnd"], info.build_hook("end", 3), in_list=True),
            Setting(config, ["mcp_servers", "soulkeep"], info.build_mcp_server()),
        ]

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        return {
            f"{_get_config_folder(info)}rules/soulkeep.rules": RULES.format(
                commands=json.dumps(DATABASE_COMMANDS)
            )
        }

    def read_call(self, meta: dict[str, Any]) -> dict[str, Any]:
        turn = meta.get("x-codex-turn-metadata")
        return {"session_id": turn.get("session_id"), "turn": turn} if isinstance(turn, dict) else {}

    def has_person(self, event: dict[str, Any]) -> bool:
        turn = event.get("turn") or codex_log.describe_turn(Path(str(event.get("transcript_path"))))
        return not event.get("agent_id") and codex_log.has_person(turn)

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        return codex_log.count_tool_calls(Path(str(event.get("transcript_path"))))

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        config, problems = str(self.get_user_root() / "config.toml"), []
        if info.mode == "project" and not _is_trusted_folder(info, config):
            problem = "Codex does not trust this folder, so it loads neither the hooks nor the tools."
            problems.append((problem, f"Start `codex` in {info.root}, and trust the folder."))
        if info.get_setting(config, "features", "hooks") is False:
            problems.append(("Codex's hooks are disabled.", f"Remove features.hooks from {config}."))
        if untrusted := ", ".join(_list_untrusted_hooks(info, config)):
            problem = f"Codex does not trust these hooks, and skips them without a word: {untrusted}."
            problems.append((problem, "Start `codex`, and trust them when it asks, or under /hooks."))
        if _find_agents_file(info.root).name != "AGENTS.md":
            problem = "Codex reads AGENTS.override.md in place of AGENTS.md, so the soul stays out."
            problems.append((problem, f"Remove {_find_agents_file(info.root)}."))
        return problems

    def list_history_folders(self, root: Path) -> list[Path]:
        return [self.get_user_root() / name for name in ("sessions", "archived_sessions")]

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return ["Codex's rules forbid commands and cannot hide a folder, so the data folder stays readable."]


def _is_trusted_folder(info: ConnectionInfo, config: str) -> bool:
    """Return whether Codex trusts the folder, by the folder's own entry or else its repository's."""
    top = next((folder for folder in (info.root, *info.root.parents) if (folder / ".git").exists()), None)
    projects = info.get_setting(config, "projects")
    levels = (_look_up_path(projects, str(each)).get("trust_level") for each in (info.root, top))
    return next(filter(None, levels), None) == "trusted"


def _look_up_path(table: object, key: str) -> dict[str, Any]:
    """Return the entry for a key that starts with a path. On Windows, ignore case and the kind of slash."""
    for name, entry in table.items() if isinstance(table, dict) else ():
        normalized = os.path.normcase(name.removeprefix("\\\\?\\"))
        if normalized == os.path.normcase(key) and isinstance(entry, dict):
            return entry
    return {}


def _list_untrusted_hooks(info: ConnectionInfo, config: str) -> Iterator[str]:
    file = info.root / f"{_get_config_folder(info)}hooks.json"
    states = info.get_setting(config, "hooks", "state")
    for event, command in HOOK_COMMANDS.items():
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event).lower()
        stamp = info.connection / "hooks" / command
        for index, entry in _enumerate_tables(info.get_setting(str(file), "hooks", event)):
            for place, hook in _enumerate_tables(entry.get("hooks")):
                if info.connection.name not in str(hook.get("command")):
                    continue
                state = _look_up_path(states, f"{file}:{name}:{index}:{place}")
                trusted = state.get("trusted_hash") == _hash_hook(name, entry, hook)
                # A later Codex may hash another way, but a hook that has run since it was written is trusted.
                has_run = stamp.exists() and stamp.stat().st_mtime > file.stat().st_mtime
                if not (trusted or (state and has_run)) or state.get("enabled") is False:
                    yield event


def _enumerate_tables(items: object) -> list[tuple[int, dict[str, Any]]]:
    """List the dicts in `items` with their indexes. The user's file may hold any other value too."""
    numbered = enumerate(items if isinstance(items, list) else [])
    return [(index, item) for index, item in numbered if isinstance(item, dict)]


def _hash_hook(event: str, entry: dict[str, Any], hook: dict[str, Any]) -> str:
    """Compute the hash that Codex stores when the user trusts a hook."""
    identity = {**entry, "event_name": event, "hooks": [{"async": False, **hook}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _get_config_folder(info: ConnectionInfo) -> str:
    return "" if info.mode == "user" else ".codex/"


def _find_agents_file(folder: Path) -> Path:
    override = folder / "AGENTS.override.md"
    return override if override.exists() else folder / "AGENTS.md"


PLATFORM = Codex()
