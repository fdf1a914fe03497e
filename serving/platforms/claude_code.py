import os
import re
from pathlib import Path
from typing import Any

from serving.platforms.base import DATABASE_COMMANDS, Mode, Platform, Setting, Slot, Wiring

FILE_BYTES = 4 * 1024 * 1024
# It reads `@word` as a file to import, and removes comments. Neither happens inside a code fence.
_INTERPRETED = re.compile(r"(?<!\S)@\S|<!--")

# For versions, and MCP servers, that are not told whether the session is attended.
_INTERACTIVE_ENTRYPOINTS = ("cli", "claude-vscode", "claude-desktop")


class ClaudeCode(Platform):
    slug, title, unit = "claude-code", "Claude Code", "bytes"
    hook_limit = 10_000
    end_seconds = 15
    has_transcripts = has_prompt_hook = limits_unattended_runs = True

    def size(self, text: str) -> int:
        return len(text.encode())

    def slots(self, mode: Mode) -> list[Slot]:
        if mode == "export":
            # The second file is used only where git would take the first.
            return [
                Slot("CLAUDE.md", FILE_BYTES, private=True),
                Slot(
                    ".claude/rules/soulkeep-private.md", FILE_BYTES, lambda piece: piece.private, private=True
                ),
            ]
        # A rules file leaves the project's CLAUDE.md alone, and does not switch its AGENTS.md off.
        names = {"project": ".claude/rules/soulkeep.md", "user": "rules/soulkeep.md"}
        return [Slot(names[mode], FILE_BYTES, private=True)]

    def skills(self, mode: Mode) -> str:
        return "skills" if mode == "user" else ".claude/skills"

    def alters(self, text: str) -> bool:
        return bool(_INTERPRETED.search(text))

    def user_root(self) -> Path:
        return Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")

    def settings(self, wiring: Wiring) -> list[Setting]:
        if wiring.mode == "user":
            own = "settings.json"
            servers = str(Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json")
        else:
            own, servers = ".claude/settings.local.json", ".mcp.json"
        denied = [f"{tool}(/{folder}/**)" for folder in wiring.off_limits for tool in ("Read", "Edit")]
        denied += [f"Bash(*{folder}*)" for folder in wiring.off_limits]
        denied += [f"Bash(*soulkeep {command}*)" for command in DATABASE_COMMANDS]
        start = {"matcher": "startup|resume|clear|compact|fork", **wiring.hook("start", 15)}
        prompt = Setting(own, ["hooks", "UserPromptSubmit"], wiring.hook("prompt", 10), in_list=True)
        return [
            Setting(own, ["hooks", "SessionStart"], start, in_list=True),
            *([prompt] if wiring.prompt_hook else []),
            Setting(own, ["hooks", "Stop"], wiring.hook("stop", 10), in_list=True),
            # Without a timeout of its own, an end hook gets a share of 1.5 seconds.
            Setting(own, ["hooks", "SessionEnd"], wiring.hook("end", 20), in_list=True),
            Setting(own, ["permissions", "allow"], "mcp__soulkeep", in_list=True),
            *(Setting(own, ["permissions", "deny"], rule, in_list=True) for rule in denied),
            Setting(servers, ["mcpServers", "soulkeep"], {"type": "stdio", **wiring.mcp_server()}),
        ]

    def is_foreign(self, event: dict[str, Any]) -> bool:
        return "cursor_version" in event

    def has_person(self, event: dict[str, Any]) -> bool:
        entrypoint = os.getenv("CLAUDE_CODE_ENTRYPOINT", "")
        if event.get("agent_id") or entrypoint.startswith("sdk"):
            return False
        attended = os.getenv("CLAUDE_CODE_SESSION_ATTENDED")
        return attended == "1" if attended else entrypoint in _INTERACTIVE_ENTRYPOINTS

    def exchange(self, event: dict[str, Any]) -> tuple[object, object]:
        prompt, reply = super().exchange(event)
        # Schedules and background tasks submit prompts in a person's session too.
        return prompt if event.get("source", "user") == "user" else None, reply

    def advice(self, wiring: Wiring) -> list[str]:
        return ["Start Claude Code, and approve the soulkeep MCP server if it asks."]


PLATFORM = ClaudeCode()
