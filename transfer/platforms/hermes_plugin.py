"""Soulkeep's plugin for Hermes: it runs the hooks, and gives private text to the owner and never to a group.

`soulkeep connect` copies this file into Hermes, where it runs without Soulkeep.
"""

import difflib
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

# Any other tool may read a file, a memory or another session, or start something that does.
GROUP_TOOLS = (
    *("web_search", "web_extract", "image_generate", "text_to_speech", "clarify", "todo"),
    *("skills_list", "skill_view"),
)
REFUSAL = "Not available in a group chat, since it could reveal the owner's private information."
UNATTENDED = ("cron", "subagent", "curator")
APPS = ("tui", "desktop", "acp")
# Messages from these count as direct chats, but are forwarded text or a program's.
FEEDS = ("email", "ntfy", "webhook", "homeassistant", "api_server")
HOOK_SECONDS = 15
# On Windows, a gateway with no console would open a window for each hook.
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Hooks:
    """Runs Soulkeep's hooks. Hermes limits each callback's text separately, so each text has a callback."""

    def __init__(self, connection: dict[str, Any], context: Any) -> None:
        self.connection, self.context = connection, context
        self.soul = Path(connection["root"], "SOUL.md")
        self.events: dict[str, dict[str, Any]] = {}
        self.reminders: dict[str, str] = {}

    def start(self, session_id: str = "", **event: Any) -> dict[str, str] | None:
        """Run the start hook at a session's first turn.

        `on_session_start` would not do: it can add no text, and misses a resumed session.
        """
        if session_id in self.events or event.get("platform") in ("subagent", "curator") or _is_review():
            return None
        is_group = _is_group(unknown=bool(event.get("sender_id")))
        self.events[session_id] = {
            "session_id": session_id,
            "cwd": str(import_module("agent.runtime_cwd").resolve_agent_cwd()),
            "has_person": not is_group and self._has_person(event),
        }
        loaded = self._read_soul()
        briefing = self._run("start", self.events[session_id])
        if is_group or event.get("platform") in UNATTENDED:
            return _wrap_context(_describe_changes(loaded, self._read_soul()))
        return _wrap_context(briefing)

    def add_memories(self, session_id: str = "", user_message: Any = "", **_: Any) -> dict[str, str] | None:
        if not (self.connection["capture"] and self._is_owners_turn(session_id)):
            return None
        return _wrap_context(
            self._run("prompt", self.events[session_id] | {"prompt": _get_text(user_message)})
        )

    def add_reminder(self, session_id: str = "", **_: Any) -> dict[str, str] | None:
        """Add the stop hook's reminder to the next turn: no hook can make Hermes continue after a reply."""
        return _wrap_context(self.reminders.pop(session_id, "")) if self._is_owners_turn(session_id) else None

    def stop(self, session_id: str = "", assistant_response: str = "", **given: Any) -> None:
        if self._is_owners_turn(session_id):
            calls = sum(message.get("role") == "tool" for message in given.get("conversation_history") or [])
            event = self.events[session_id] | {
                "last_assistant_message": assistant_response,
                "tool_calls": calls,
            }
            self.reminders[session_id] = self._run("stop", event)

    def end(self, session_id: str = "", **_: Any) -> None:
        self.reminders.pop(session_id, None)
        if session_id in self.events:
            self._run("end", self.events.pop(session_id))

    def _has_person(self, event: dict[str, Any]) -> bool:
        platform = event.get("platform") or "cli"
        if platform == "cli":
            # Only Hermes's interactive loop sets `_cli_ref`: `-z` and `chat -q` do not.
            manager = getattr(self.context, "_manager", None)
            return getattr(manager, "_cli_ref", None) is not None and sys.stdin.isatty()
        return platform in APPS or (bool(event.get("sender_id")) and platform not in (*FEEDS, *UNATTENDED))

    def _is_owners_turn(self, session_id: str) -> bool:
        # A session can be handed over from a terminal to a group.
        has_person = self.events.get(session_id, {}).get("has_person", False)
        return has_person and not _is_group(unknown=False) and not _is_review()

    def _read_soul(self) -> str:
        return self.soul.read_text(encoding="utf-8", errors="replace") if self.soul.exists() else ""

    def _run(self, hook: str, event: dict[str, Any]) -> str:
        """Run one of Soulkeep's hooks, and return its text. Hermes logs any exception, and continues."""
        command, given = self.connection["hooks"][hook], json.dumps(event).encode()
        result = subprocess.run(
            command,
            input=given,
            capture_output=True,
            timeout=HOOK_SECONDS,
            check=True,
            creationflags=NO_WINDOW,
        )
        return str(json.loads(result.stdout)["context"]) if result.stdout else ""


def _wrap_context(text: str) -> dict[str, str] | None:
    return {"context": text} if text else None


def _get_text(message: Any) -> str:
    """Return a message's text. A message with an image is a list of parts."""
    if isinstance(message, list):
        return "\n".join(part["text"] for part in message if part.get("type") == "text")
    return str(message)


def _describe_changes(before: str, after: str) -> str:
    """Describe the changes to SOUL.md, for a session that may not see the start hook's private text."""
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
    if not lines:
        return ""
    return "\n".join(["SOUL.md has just been updated. These changes hold from now on:", *lines])


def _is_review() -> bool:
    """Return whether this is Hermes's background review of a conversation, which has the same session id."""
    return bool(import_module("tools.skill_provenance").is_background_review())


class Guard:
    """Gives private text to the owner's sessions, and keeps group chats from reading it."""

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
        """Mask Soulkeep's paths in a group's reply: the gateway attaches any file that a reply names."""
        if not _is_group(unknown=session_id in self.group_sessions) or ".soulkeep" not in response_text:
            return None
        return response_text.replace(".soulkeep", "[soulkeep]")

    def _is_public(self, path: Path) -> bool:
        folder, real = (self.root / self.connection["folder"]).resolve(), path.resolve()
        if not path.is_absolute() or not real.is_relative_to(folder) or real.suffix != ".md":
            return False
        return not real.relative_to(folder).as_posix().lower().startswith(tuple(self.connection["private"]))


def _is_group(*, unknown: bool) -> bool:
    """Tell a group chat by the gateway's key, `agent:PROFILE:PLATFORM:KIND:…`, or else return `unknown`."""
    parts = import_module("gateway.session_context").get_session_env("HERMES_SESSION_KEY", "").split(":")
    return parts[3] != "dm" if parts[0] == "agent" and len(parts) > 3 else unknown


def register(context: Any) -> None:
    connection = json.loads(Path(__file__).with_name("connection.json").read_bytes())
    guard, hooks = Guard(connection), Hooks(connection, context)
    # The start hook comes first, since it brings the private file up to date.
    for callback in (hooks.start, guard.add_private_text, hooks.add_memories, hooks.add_reminder):
        context.register_hook("pre_llm_call", callback)
    context.register_hook("post_llm_call", hooks.stop)
    context.register_hook("on_session_finalize", hooks.end)
    context.register_hook("pre_tool_call", guard.check_tool)
    context.register_hook("transform_llm_output", guard.drop_attachments)
