"""Soulkeep's plugin for Hermes: private text goes to the owner's own sessions, and never to a group.

`soulkeep connect` copies this file into Hermes, where it runs without Soulkeep.
"""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

# Any other tool may read a file, a memory or another session, or start something that does.
GROUP_TOOLS = (
    *("web_search", "web_extract", "image_generate", "text_to_speech", "clarify", "todo"),
    *("skills_list", "skill_view"),
)
REFUSAL = "Not available in a group chat, since it could reveal the owner's private information."
UNATTENDED = ("cron", "subagent")


class Guard:
    def __init__(self, connection: dict[str, Any]) -> None:
        self.root, self.connection = Path(connection["root"]), connection
        self.group_sessions: set[str] = set()

    def add_private_text(self, session_id: str = "", **event: Any) -> dict[str, str] | None:
        if _is_group(unknown=bool(event.get("sender_id"))):
            self.group_sessions.add(session_id)
            return None
        self.group_sessions.discard(session_id)
        path = self.root / self.connection["private_file"]
        if event.get("platform") in UNATTENDED or not path.exists():
            return None
        text = path.read_text(encoding="utf-8", errors="replace").strip()
        # Hermes keeps what a hook added with its message, until the conversation is compressed.
        history = event.get("conversation_history") or []
        if not text or any(text in str(message.get("api_content", "")) for message in history):
            return None
        return {"context": text}

    def check_tool(
        self, tool_name: str = "", args: dict[str, Any] | None = None, session_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        if not _is_group(unknown=session_id in self.group_sessions):
            return None
        if tool_name == "read_file" and self._is_public(Path(str((args or {}).get("path")))):
            return None
        if tool_name in (*GROUP_TOOLS, *self.connection["group_tools"]) and "soulkeep" not in tool_name:
            return None
        return {"action": "block", "message": REFUSAL}

    def drop_attachments(self, response_text: str = "", session_id: str = "", **_: Any) -> str | None:
        """The gateway attaches a local file that a reply names, so a group's reply names none of ours."""
        if not _is_group(unknown=session_id in self.group_sessions) or ".soulkeep" not in response_text:
            return None
        return response_text.replace(".soulkeep", "[soulkeep]")

    def _is_public(self, path: Path) -> bool:
        folder, real = (self.root / self.connection["folder"]).resolve(), path.resolve()
        if not path.is_absolute() or not real.is_relative_to(folder) or real.suffix != ".md":
            return False
        return not real.relative_to(folder).as_posix().lower().startswith(tuple(self.connection["private"]))


def _is_group(*, unknown: bool) -> bool:
    """The gateway's keys are `agent:PROFILE:PLATFORM:KIND:…`. With no such key, the answer is `unknown`."""
    parts = import_module("gateway.session_context").get_session_env("HERMES_SESSION_KEY", "").split(":")
    return parts[3] != "dm" if parts[0] == "agent" and len(parts) > 3 else unknown


def register(context: Any) -> None:
    guard = Guard(json.loads(Path(__file__).with_name("connection.json").read_bytes()))
    context.register_hook("pre_llm_call", guard.add_private_text)
    context.register_hook("pre_tool_call", guard.check_tool)
    context.register_hook("transform_llm_output", guard.drop_attachments)
