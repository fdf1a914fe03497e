import json
import os
from pathlib import Path
from typing import Any

from serving.platforms import codex_log
from serving.platforms.base import DATABASE_COMMANDS, Mode, Platform, Setting, Slot, Wiring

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
    has_prompt_hook = limits_unattended_runs = True

    def size(self, text: str) -> int:
        return len(text.encode())

    def slots(self, mode: Mode) -> list[Slot]:
        # A project's AGENTS.md is usually committed. The user's own shares its room with every project's.
        limit = self.total_limit * 3 // 4 if mode == "user" else self.total_limit
        return [Slot("AGENTS.md", limit, private=mode != "project", shared=True)]

    def skills(self, mode: Mode) -> str:
        return "skills" if mode == "user" else ".agents/skills"

    def user_root(self) -> Path:
        return Path(os.getenv("CODEX_HOME") or Path.home() / ".codex")

    def neighbours(self, root: Path, mode: Mode) -> list[Path]:
        if mode == "user":
            return []
        lineage = [root, *root.parents]
        top = next((depth for depth, folder in enumerate(lineage) if (folder / ".git").exists()), 0)
        return [_loaded_from(folder) for folder in (self.user_root(), *lineage[1 : top + 1])]

    def settings(self, wiring: Wiring) -> list[Setting]:
        hooks, config = (_folder(wiring) + name for name in ("hooks.json", "config.toml"))
        # The hook keeps to its own limit, so Codex need not cut what it says.
        start = {
            "matcher": "startup|resume|clear|compact",
            **wiring.hook("start", 15, additionalContextLimit=0),
        }
        prompt = wiring.hook("prompt", 10, additionalContextLimit=0)
        return [
            Setting(hooks, ["hooks", "SessionStart"], start, in_list=True),
            *([Setting(hooks, ["hooks", "UserPromptSubmit"], prompt, True)] if wiring.prompt_hook else []),
            Setting(hooks, ["hooks", "Stop"], wiring.hook("stop", 10), in_list=True),
            Setting(hooks, ["hooks", "SessionEnd"], wiring.hook("end", 3), in_list=True),
            Setting(config, ["mcp_servers", "soulkeep"], wiring.mcp_server()),
        ]

    def files(self, wiring: Wiring) -> dict[str, str]:
        return {
            f"{_folder(wiring)}rules/soulkeep.rules": RULES.format(commands=json.dumps(DATABASE_COMMANDS))
        }

    def read_call(self, meta: dict[str, Any]) -> dict[str, Any]:
        turn = meta.get("x-codex-turn-metadata")
        return {"session_id": turn.get("session_id"), "turn": turn} if isinstance(turn, dict) else {}

    def has_person(self, event: dict[str, Any]) -> bool:
        turn = event.get("turn") or codex_log.describe_turn(Path(str(event.get("transcript_path"))))
        if event.get("agent_id") or turn.get("thread_source", "user") != "user":
            return False
        # The turn decides where it can, since `codex exec` can resume a person's session.
        if trigger := turn.get("turn_trigger"):
            return trigger in ("user", "composer")
        return turn.get("source") in ("cli", "vscode")

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        return codex_log.count_tool_calls(Path(str(event.get("transcript_path"))))

    def advice(self, wiring: Wiring) -> list[str]:
        advice = [
            "In Codex, trust this folder, and trust Soulkeep's hooks under /hooks.",
            "Codex's rules forbid commands and cannot hide a folder, so the data folder stays readable.",
        ]
        if _loaded_from(wiring.root).name != "AGENTS.md":
            advice.append(
                "Codex reads AGENTS.override.md in place of AGENTS.md. Remove it, or the soul stays out."
            )
        return advice


def _folder(wiring: Wiring) -> str:
    return "" if wiring.mode == "user" else ".codex/"


def _loaded_from(folder: Path) -> Path:
    override = folder / "AGENTS.override.md"
    return override if override.exists() else folder / "AGENTS.md"


PLATFORM = Codex()
