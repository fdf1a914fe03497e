import json
import os
import re
import shlex
import unicodedata
from pathlib import Path
from typing import Any

from serving.platforms.base import PRIVATE, Mode, Platform, Setting, Slot, Wiring

# The least that it allows; a model with a larger window gets more.
FILE_CHARS = 20_000
# It moves a hook's text to a file past this length.
HOOK_CHARS = 10_000
PLUGIN = """name: soulkeep
version: "1"
description: Gives private text to the owner's own sessions, and keeps it from group chats.
"""

# One hit of Hermes's injection scanner blocks the whole file. These are the things that it looks for, with
# "…" for a few words between two others. They are drawn a little wide: a false alarm costs only a pointer.
_PHRASES = (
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


class Hermes(Platform):
    slug, title = "hermes", "Hermes"
    has_prompt_hook = has_groups = True

    def slots(self, mode: Mode) -> list[Slot]:
        # Not a project file: Hermes loads only one of those, and would drop the project's own for ours.
        # Every group chat loads it, so it holds nothing private.
        soul = Slot("SOUL.md", FILE_CHARS)
        if mode == "export":
            return [soul]
        return [soul, Slot(self._private_file, HOOK_CHARS, lambda piece: piece.private, private=True)]

    @property
    def _private_file(self) -> str:
        """What the plugin adds to the owner's own sessions."""
        return f"{self.folder}/private-context.md"

    def files(self, wiring: Wiring) -> dict[str, str]:
        connection = {
            "root": str(wiring.root),
            "folder": self.folder,
            "private_file": self._private_file,
            "private": PRIVATE,
            "group_tools": wiring.setting("config.yaml", "soulkeep", "group_tools") or [],
        }
        return {
            "plugins/soulkeep/plugin.yaml": PLUGIN,
            "plugins/soulkeep/connection.json": json.dumps(connection, indent=2, default=str) + "\n",
            "plugins/soulkeep/__init__.py": Path(__file__).with_name("hermes_plugin.py").read_text(),
        }

    def skills(self, mode: Mode) -> str:
        return "skills"

    def objection(self, text: str) -> str:
        if found := re.search(_INVISIBLE, text):
            return f"its scanner blocks a file with the character U+{ord(found[0]):04X}"
        pattern = "|".join(_PHRASES).replace(" … ", r" (?:\w+ ){,8}").replace(" ", r"\s+")
        if found := re.search(pattern, unicodedata.normalize("NFKC", text), re.IGNORECASE):
            return f"its scanner may block a file that says “{found[0].strip()[:80]}”"
        return ""

    def user_root(self) -> Path:
        return Path(os.getenv("HERMES_HOME") or Path.home() / ".hermes")

    def project_root(self, here: Path) -> None:
        """It reads SOUL.md from its own home and nowhere else."""

    def settings(self, wiring: Wiring) -> list[Setting]:
        settings = [
            Setting("config.yaml", ["mcp_servers", "soulkeep"], wiring.mcp_server()),
            Setting("config.yaml", ["plugins", "enabled"], "soulkeep", in_list=True),
        ]
        for name, event in {"pre_llm_call": "prompt", "post_llm_call": "stop"}.items():
            if wiring.prompt_hook:
                hook = {"command": shlex.join(wiring.command("hook", event)), "timeout": 10}
                settings.append(Setting("config.yaml", ["hooks", name], hook, in_list=True))
        return settings

    def exchange(self, event: dict[str, Any]) -> tuple[object, object]:
        extra = event.get("extra")
        # Through its gateway, anyone in a chat may be speaking, and would be shown the owner's memories.
        if not isinstance(extra, dict) or extra.get("platform") not in (None, "", "cli", "tui", "desktop"):
            return None, None
        return extra.get("user_message"), extra.get("assistant_response")

    def added_context(self, text: str) -> str:
        return json.dumps({"context": text})

    def advice(self, wiring: Wiring) -> list[str]:
        advice = [
            "Restart Hermes. Its group chats get none of your private text, and no tool that could read it, "
            "such as the shell. `soulkeep.group_tools` in config.yaml allows them more; then connect again."
        ]
        if wiring.prompt_hook:
            advice.append("Start Hermes at a terminal, and approve the two hooks.")
        return advice

    def obstacle(self, wiring: Wiring) -> str:
        if "soulkeep" in (wiring.setting("config.yaml", "plugins", "disabled") or []):
            return "config.yaml disables the soulkeep plugin, which keeps private text from group chats."
        return ""


PLATFORM = Hermes()
