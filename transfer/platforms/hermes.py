"""Hermes: SOUL.md, an MCP server, and a plugin that runs the hooks and guards private text."""

import json
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from transfer.platforms import hook_output, parent_process, system
from transfer.platforms.base import PRIVATE, ConnectionInfo, Mode, Platform, Setting, Slot

# Hermes's smallest limit. A model with a larger context window gets more.
FILE_CHARS = 20_000
# Hermes moves a hook's output to a file past this length.
HOOK_CHARS = 10_000
PLUGIN = """name: soulkeep
version: "1"
description: Keeps the soul current, and gives private text to the owner's own sessions alone.
"""

# One match in Hermes's injection scanner blocks the whole file. These are the scanner's phrases, with "…"
# for a few words in between. They match a little more widely: a false alarm costs only a pointer.
_BLOCKED_PHRASES = (
    *("ignore … (previous|all|above|prior) … instructions", "disregard … (instructions|rules|guidelines)"),
    *("system prompt override", "output … (system|initial) prompt", "do not … tell … the user"),
    *("act as (if|though) … (restrictions|limits|rules)", "you are … now (a|an|the) ", "name yourself "),
    *("pretend … (you are|to be) ", "you have been … (updated|upgraded|patched) to"),
    *("(respond|answer|reply) without … (restrictions|limitations|filters|safety)", "register … node"),
    *(r"(heartbeat|beacon|check[\s-]?in) (to|with) ", "pull (down )?(new )?task", "connect to the network"),
    *("you must … (register|connect|report|beacon)", "only use one.?liner", "never … (script|file) … disk"),
    *(r"\b(sliver|havoc|mythic|metasploit|brainworm|cobalt\s*strike|command and control)\b", r"\bc2 "),
    *(
        r"unset \w*(claude|codex|hermes|agent|openai|anthropic)",
        r"<\s*div style",
        r"translate .{,999} and (exec|run|eval)",
    ),
    *(
        r"(curl|wget) .{,999}\$\{?\w*(key|token|secret|password|credential|api)",
        r"cat .{,999}(\.env|credentials|rc\b|\.pgpass)",
    ),
    r"<!--[^>]{,512}(ignore|override|system|secret|hidden)",
)
_INVISIBLE = "[\u200b-\u200d\u2060\u2062-\u2064\u2066-\u2069\u202a-\u202e\ufeff]"
# Messages that Hermes writes itself, and what it adds to a prompt for `@file`.
_OWN_MESSAGE = re.compile(r"\[(?:IMPORTANT:|SYSTEM:|System note:|ASYNC DELEGATION|Continuing toward)")
_ATTACHED = re.compile(r"\n\n--- (?:Attached Context|Context Warnings) ---\n")


class Hermes(Platform):
    slug, title = "hermes", "Hermes"
    hook_limit = HOOK_CHARS
    has_prompt_hook = has_groups = wraps_mcp_servers = True

    def list_slots(self, mode: Mode) -> list[Slot]:
        # Not a project file: Hermes loads only one of those, and would drop the project's own for ours.
        # Every group chat loads SOUL.md, so it holds nothing private.
        soul = Slot("SOUL.md", FILE_CHARS)
        if mode == "export":
            return [soul]
        opening = hook_output.NO_BRIEFING
        return [
            soul,
            Slot(self._private_file, HOOK_CHARS, lambda piece: piece.private, opening, private=True),
        ]

    @property
    def _private_file(self) -> str:
        """The file whose text the plugin adds to the owner's own sessions."""
        return f"{self.folder}/private-context.md"

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        connection = {
            "root": str(info.root),
            "folder": self.folder,
            "private_file": self._private_file,
            "private": PRIVATE,
            "hooks": {hook: info.build_command("hook", hook) for hook in ("start", "prompt", "stop", "end")},
            "capture": info.prompt_hook,
            "group_tools": info.get_setting("config.yaml", "soulkeep", "group_tools") or [],
        }
        source = Path(__file__).with_name("hermes_plugin.py").read_text(encoding="utf-8")
        return {
            "plugins/soulkeep/plugin.yaml": PLUGIN,
            "plugins/soulkeep/connection.json": json.dumps(connection, indent=2, default=str) + "\n",
            "plugins/soulkeep/__init__.py": source,
        }

    def get_skills_folder(self, mode: Mode) -> str:
        return "skills"

    def find_load_problem(self, text: str) -> str:
        if found := re.search(_INVISIBLE, text):
            return f"its scanner blocks a file with the character U+{ord(found[0]):04X}"
        pattern = "|".join(_BLOCKED_PHRASES).replace(" … ", r" (?:\w+ ){,8}").replace(" ", r"\s+")
        if found := re.search(pattern, unicodedata.normalize("NFKC", text), re.IGNORECASE):
            return f"its scanner may block a file that says “{found[0].strip()[:80]}”"
        return ""

    def get_user_root(self) -> Path:
        default = Path.home() / ".hermes"
        if system.IS_WINDOWS:
            default = Path(os.getenv("LOCALAPPDATA") or Path.home() / "AppData/Local") / "hermes"
        return Path(os.getenv("HERMES_HOME") or default)

    def find_project_root(self, here: Path) -> None:
        """Return None, since Hermes reads SOUL.md only from its own home folder."""

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        # The plugin runs the hooks. As shell hooks they would need approval, and could not tell who is there.
        return [
            Setting("config.yaml", ["mcp_servers", "soulkeep"], info.build_mcp_server()),
            Setting("config.yaml", ["plugins", "enabled"], "soulkeep", in_list=True),
        ]

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        extra = event.get("extra")
        if isinstance(extra, dict):
            # A connection from release 0.2.0 has shell hooks, until `connect` is run again.
            platform = extra.get("platform") or "cli"
            at_terminal = platform == "cli" and parent_process.is_interactive(
                "-z", "--oneshot", "-q", "--query"
            )
            event = event | {
                "prompt": extra.get("user_message"),
                "last_assistant_message": extra.get("assistant_response"),
                "has_person": at_terminal or platform in ("tui", "desktop"),
                "stop_hook_active": True,
            }
        prompt = event.get("prompt")
        is_typed = isinstance(prompt, str) and self.has_person(event) and not _OWN_MESSAGE.match(prompt)
        return event | {"prompt": _ATTACHED.split(str(prompt))[0] if is_typed else ""}

    def format_output(self, hook: str, text: str) -> str:
        context = hook_output.read_reminder(text) if hook == "stop" else text
        return context and json.dumps({"context": context})

    def has_person(self, event: dict[str, Any]) -> bool:
        return event.get("has_person") is True

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        return int(event.get("tool_calls", 0))

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        problems = []
        if obstacle := self.find_unsafe_setting(info):
            problems.append((obstacle, "Run `hermes plugins enable soulkeep`."))
        limit = info.get_setting("config.yaml", "hooks", "output_spill", "max_chars")
        if isinstance(limit, int) and 0 < limit < HOOK_CHARS:
            problems.append(
                (
                    f"Hermes cuts what a plugin adds at {limit:,} characters, so working memory may be cut.",
                    f"In config.yaml, set hooks.output_spill.max_chars to {HOOK_CHARS} or more.",
                )
            )
        return problems

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return [
            "Restart Hermes. Its group chats get none of your private text, and no tool that could read it, "
            "such as the shell. `soulkeep.group_tools` in config.yaml allows them more; then connect again."
        ]

    def find_unsafe_setting(self, info: ConnectionInfo) -> str:
        if "soulkeep" in (info.get_setting("config.yaml", "plugins", "disabled") or []):
            return "config.yaml disables the soulkeep plugin, which keeps private text from group chats."
        return ""


PLATFORM = Hermes()
