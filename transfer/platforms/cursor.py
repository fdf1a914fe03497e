"""Cursor: a rule that always applies, hooks and an MCP server."""

import json
from pathlib import Path
from typing import Any

from transfer.platforms import hook_output, parent_process, system
from transfer.platforms.base import ConnectionInfo, Mode, Platform, Setting, Slot

FRONTMATTER = "---\ndescription: Who this agent is, from Soulkeep\nalwaysApply: true\n---\n\n"
HOOKS_FILE = ".cursor/hooks.json"


class Cursor(Platform):
    slug, title = "cursor", "Cursor"
    hook_limit = 10_000
    has_prompt_hook = True
    looks_upward = False

    def list_slots(self, mode: Mode) -> list[Slot]:
        # Cursor ignores a rule that ends in .md, and does not wait for the start hook.
        opening = FRONTMATTER + ("" if mode == "export" else hook_output.NO_BRIEFING)
        return [Slot(".cursor/rules/soulkeep.mdc", opening=opening, private=True)]

    def get_skills_folder(self, mode: Mode) -> str:
        return ".cursor/skills"

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        settings = [Setting(".cursor/mcp.json", ["mcpServers", "soulkeep"], info.build_mcp_server())]
        if info.get_setting(HOOKS_FILE, "version") is None:
            settings.append(Setting(HOOKS_FILE, ["version"], 1))
        hooks = {"sessionStart": "start", "stop": "stop", "sessionEnd": "end"}
        if info.prompt_hook:
            hooks |= {"beforeSubmitPrompt": "prompt", "afterAgentResponse": "stop"}
        for event, hook in hooks.items():
            entry = {"command": system.join_command(info.build_command("hook", hook)), "timeout": 15}
            settings.append(Setting(HOOKS_FILE, ["hooks", event], entry, in_list=True))
        # Only Cursor's CLI has deny rules. A project's rules would replace the user's, so add to the user's.
        cli_config = Path.home() / ".cursor/cli-config.json"
        if cli_config.exists():
            folders = [folder.as_posix() for folder in info.off_limits]
            denied = [f"{tool}({folder}/**)" for folder in folders for tool in ("Read", "Write")]
            settings += [
                Setting(str(cli_config), ["permissions", "deny"], rule, in_list=True)
                for rule in (*denied, "Shell(soulkeep)")
            ]
        return settings

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        prompt = str(event.get("prompt") or "")
        # `afterAgentResponse` has the reply. Only `stop`, which has a status, can ask the agent for more.
        can_ask = event.get("status") == "completed" and not event.get("loop_count")
        return event | {
            "session_id": event.get("conversation_id") or event.get("session_id"),
            "cwd": system.convert_url_path(str(next(iter(event.get("workspace_roots") or []), ""))),
            "prompt": "" if hook_output.is_reminder(prompt) else prompt,
            "last_assistant_message": event.get("text"),
            "stop_hook_active": not can_ask,
        }

    def format_output(self, hook: str, text: str) -> str:
        output: dict[str, object] = {"continue": True} if hook == "prompt" else {}
        if text and hook == "stop":
            output["followup_message"] = hook_output.read_reminder(text)
        elif text:
            output["additional_context"] = text
        return json.dumps(output)

    def has_person(self, event: dict[str, Any]) -> bool:
        return not event.get("is_background_agent") and not parent_process.has_option("-p", "--print")

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        if info.get_setting(HOOKS_FILE, "version") in (None, 1):
            return []
        return [(f"{HOOKS_FILE} has a version that Soulkeep's hooks are not written for.", "Set it to 1.")]

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return ["Trust this folder in Cursor, and switch on the soulkeep server in its MCP settings."]


PLATFORM = Cursor()
