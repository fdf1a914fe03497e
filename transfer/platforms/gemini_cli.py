"""Gemini CLI: a context file, four hooks, a policy file and an MCP server."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from textlib.length import count_utf16_units
from transfer.platforms import hook_output, parent_process
from transfer.platforms.base import DATABASE_COMMANDS, ConnectionInfo, Mode, Platform, Setting, Slot

PROJECT_FILE = ".gemini/soulkeep.md"
IGNORED_FILES = (
    '<section name="read-first">\n'
    "Your read_file tool refuses files that git ignores or that lie outside the project. "
    "Open such a file of yours with the soulkeep tools if you have them, or else with the shell.\n"
    "</section>\n\n"
)
POLICY = """# Written by soulkeep connect.
[[rule]]
mcpName = "soulkeep"
toolName = "*"
decision = "allow"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = {commands}
decision = "deny"
priority = 900
denyMessage = "This opens Soulkeep's database. Use the soulkeep tools, and propose changes."
"""
# By Soulkeep's name for each hook: the event, and its time limit in milliseconds.
HOOKS = {
    "start": ("SessionStart", 15_000),
    "prompt": ("BeforeAgent", 10_000),
    "stop": ("AfterAgent", 10_000),
    "end": ("SessionEnd", 5_000),
}
# Gemini CLI reads `@word` as a file to import, except inside backticks.
_IMPORT = re.compile(r"(?<!\S)@[./a-zA-Z]")
# What Gemini CLI adds to a prompt: the files that `@path` names, and hooks' output.
_ADDED = re.compile(r"--- Content from referenced files ---|<hook_context>")
_OWN_PROMPTS = ("Please continue.", "System: Please continue.")


class GeminiCli(Platform):
    slug, title = "gemini-cli", "Gemini CLI"
    hook_limit = 10_000
    has_prompt_hook = limits_unattended_runs = loads_both_modes = True
    looks_upward = False

    def measure(self, text: str) -> int:
        return count_utf16_units(text)

    def list_slots(self, mode: Mode) -> list[Slot]:
        # A project's GEMINI.md is usually committed, so a connection adds a file of its own to those loaded.
        name = PROJECT_FILE if mode == "project" else "GEMINI.md"
        return [Slot(name, opening=IGNORED_FILES, private=True, shared=mode == "user")]

    def get_skills_folder(self, mode: Mode) -> str:
        return "skills" if mode == "user" else ".gemini/skills"

    def would_alter(self, text: str) -> bool:
        return bool(_IMPORT.search(text))

    def get_user_root(self) -> Path:
        return Path(os.getenv("GEMINI_CLI_HOME") or Path.home()) / ".gemini"

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        file = _get_settings_file(info)
        settings = [Setting(file, ["mcpServers", "soulkeep"], info.build_mcp_server())]
        for hook, (event, timeout) in HOOKS.items():
            if hook != "prompt" or info.prompt_hook:
                entry = info.build_hook(hook, timeout, name=f"soulkeep-{hook}")
                settings.append(Setting(file, ["hooks", event], entry, in_list=True))
        if info.mode == "user":
            return settings
        # A project's list replaces the user's, and its first name is the file that the agent saves notes to.
        keys = ["context", "fileName"]
        theirs = self._get_effective_setting(info, *keys) or "GEMINI.md"
        names = [*([theirs] if isinstance(theirs, str) else theirs), PROJECT_FILE]
        if isinstance(info.get_setting(file, *keys), str):
            return [*settings, Setting(file, keys, names)]
        return settings + [Setting(file, keys, name, in_list=True) for name in names]

    def _get_effective_setting(self, info: ConnectionInfo, *keys: str) -> Any:
        """Return the project's value of a setting, or else the user's."""
        value = info.get_setting(_get_settings_file(info), *keys)
        return (
            info.get_setting(str(self.get_user_root() / "settings.json"), *keys) if value is None else value
        )

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        # Gemini CLI reads no policies from a project.
        policy = self.get_user_root() / "policies" / f"soulkeep-{info.connection.name}.toml"
        commands = json.dumps([f"soulkeep {command}" for command in DATABASE_COMMANDS])
        name = policy.relative_to(self.get_user_root()) if info.mode == "user" else policy
        return {name.as_posix(): POLICY.format(commands=commands)}

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        prompt = str(event.get("prompt") or "")
        typed = _ADDED.split(prompt)[0].strip()
        return event | {
            "prompt": "" if typed in _OWN_PROMPTS or hook_output.is_reminder(typed) else typed,
            "last_assistant_message": event.get("prompt_response"),
            # Gemini CLI puts the start hook's output before the prompt only in a headless run.
            "headless": prompt.startswith("<hook_context>"),
        }

    def format_output(self, hook: str, text: str) -> str:
        if hook == "stop" or not text:
            return text or "{}"
        output = {"hookEventName": HOOKS[hook][0], "additionalContext": text}
        return json.dumps({"hookSpecificOutput": output})

    def has_person(self, event: dict[str, Any]) -> bool:
        if event.get("headless"):
            return False
        # With --acp, a person uses Gemini CLI through an editor.
        return parent_process.is_interactive("-p", "--prompt") or parent_process.has_option("--acp")

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        log = Path(str(event.get("transcript_path")))
        if not log.is_file():
            return 0
        # A message is logged again each time that one of its calls changes state.
        calls = {}
        with log.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):
                    if '"toolCalls"' in line:
                        message = json.loads(line)
                        calls[message["id"]] = len(message["toolCalls"])
        return sum(calls.values())

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        problems = []
        disabled = self._get_effective_setting(info, "hooksConfig", "disabled") or []
        if self._get_effective_setting(info, "hooksConfig", "enabled") is False:
            problems.append(("Gemini CLI's hooks are switched off.", "Set hooksConfig.enabled to true."))
        problems += [
            (f"The hook {name} is disabled.", f"In Gemini CLI, run /hooks enable {name}.")
            for name in (f"soulkeep-{hook}" for hook in HOOKS)
            if name in disabled
        ]
        if info.mode == "project" and not self._is_trusted(info):
            problems.append(
                (
                    "Gemini CLI does not trust this folder, so it loads no soul, hooks or tools here.",
                    "Start it here and trust the folder, or run /permissions.",
                )
            )
        return problems

    def _is_trusted(self, info: ConnectionInfo) -> bool:
        checks = info.get_setting(
            str(self.get_user_root() / "settings.json"), "security", "folderTrust", "enabled"
        )
        if checks is False or os.getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return True
        file = os.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or str(
            self.get_user_root() / "trustedFolders.json"
        )
        rules = info.read_settings(file)
        for folder in sorted(rules, key=len, reverse=True):
            covered = Path(folder).parent if rules[folder] == "TRUST_PARENT" else Path(folder)
            if info.root.is_relative_to(covered.resolve()):
                return bool(rules[folder] != "DO_NOT_TRUST")
        return False

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return ["Start Gemini CLI, and trust the folder if it asks."]


def _get_settings_file(info: ConnectionInfo) -> str:
    return "settings.json" if info.mode == "user" else ".gemini/settings.json"


PLATFORM = GeminiCli()
