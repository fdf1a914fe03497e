import json
import os
from pathlib import Path

from serving.platforms.base import Mode, Piece, Platform, Setting, Slot, Wiring, utf16_units

FILE_UNITS = 20_000
HOOK = """---
name: soulkeep
description: Syncs the workspace with Soulkeep before each run, and closes sessions there.
metadata: {"openclaw": {"events": ["agent:bootstrap", "command:new", "command:reset", "session:auto-reset"]}}
---

Written by `soulkeep connect`.
"""


def _is_character(piece: Piece) -> bool:
    return piece.path.startswith("core/") or piece.path == "self/persona.md"


class OpenClaw(Platform):
    slug, title, unit = "openclaw", "OpenClaw", "UTF-16 units"
    total_limit = 60_000
    end_seconds = 5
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

    def skills(self, mode: Mode) -> str:
        return "skills"

    def user_root(self) -> Path:
        return _state_folder() / "workspace"

    def neighbours(self, root: Path, mode: Mode) -> list[Path]:
        return [root / "USER.md", root / "BOOTSTRAP.md"]

    def settings(self, wiring: Wiring) -> list[Setting]:
        config = os.getenv("OPENCLAW_CONFIG_PATH") or str(_state_folder() / "openclaw.json")
        return [
            # One file serves every workspace, so each soul's server has a name of its own.
            Setting(config, ["mcp", "servers", f"soulkeep-{wiring.soul}"], wiring.mcp_server()),
            Setting(config, ["hooks", "internal", "entries", "soulkeep", "enabled"], True),
        ]

    def files(self, wiring: Wiring) -> dict[str, str]:
        commands = {event: wiring.command("hook", event) for event in ("start", "end")}
        connection = json.dumps({"root": str(wiring.root), **commands})
        handler = Path(__file__).with_name("openclaw_hook.js").read_text()
        return {
            "hooks/soulkeep/HOOK.md": HOOK,
            "hooks/soulkeep/handler.js": f"const connection = {connection};\n{handler}",
        }

    def advice(self, wiring: Wiring) -> list[str]:
        return [
            "Restart the gateway. Once one hook is named in its settings, only named ones run.",
            "New notes in MEMORY.md and memory/ become memories. `soulkeep import` takes earlier ones.",
            "Group chats do not get MEMORY.md, which holds what the agent knows of you. They can still reach "
            "the soulkeep tools, and so recall your memories and read those files: deny the tools to groups.",
        ]


def _state_folder() -> Path:
    return Path(os.getenv("OPENCLAW_STATE_DIR") or Path.home() / ".openclaw")


PLATFORM = OpenClaw()
