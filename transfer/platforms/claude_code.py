"""Claude Code: a rules file, four hooks, deny rules and an MCP server."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from transfer.platforms import system, terminals
from transfer.platforms.base import DATABASE_COMMANDS, ConnectionInfo, Mode, Platform, Setting, Slot

FILE_BYTES = 4 * 1024 * 1024
# Outside a code fence, Claude Code reads `@word` as a file to import, and removes comments.
_INTERPRETED = re.compile(r"(?<!\S)@\S|<!--")

# The fallback for versions, and MCP servers, that do not get CLAUDE_CODE_SESSION_ATTENDED.
_INTERACTIVE_ENTRYPOINTS = ("cli", "claude-vscode", "claude-desktop")

_MEMORY_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORTS_AGENTS_FILE = re.compile(rb"(?<!\S)@(?:\.\.?/)?AGENTS\.md")
EXCLUDES = "claudeMdExcludes"


class ClaudeCode(Platform):
    slug, title, unit = "claude-code", "Claude Code", "bytes"
    hook_limit = 10_000
    end_seconds = 15
    rules_folder = ".claude/rules/soulkeep"
    has_transcripts = has_prompt_hook = limits_unattended_runs = True

    def measure(self, text: str) -> int:
        return len(text.encode())

    def list_slots(self, mode: Mode) -> list[Slot]:
        if mode == "export":
            # The second file is used only where git would commit the first.
            return [
                Slot("CLAUDE.md", FILE_BYTES, private=True),
                Slot(
                    ".claude/rules/soulkeep-private.md", FILE_BYTES, lambda piece: piece.private, private=True
                ),
            ]
        # A rules file leaves the project's CLAUDE.md alone, and does not switch its AGENTS.md off.
        names = {"project": ".claude/rules/soulkeep.md", "user": "rules/soulkeep.md"}
        return [Slot(names[mode], FILE_BYTES, private=True)]

    def get_skills_folder(self, mode: Mode) -> str:
        return "skills" if mode == "user" else ".claude/skills"

    def would_alter(self, text: str) -> bool:
        return bool(_INTERPRETED.search(text))

    def get_user_root(self) -> Path:
        return Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        if info.mode == "user":
            own, servers = "settings.json", _get_state_file()
        else:
            own, servers = ".claude/settings.local.json", ".mcp.json"
        denied = _list_deny_rules(info.off_limits)
        start = {"matcher": "startup|resume|clear|compact|fork", **_build_hook(info, "start", 15)}
        prompt = Setting(own, ["hooks", "UserPromptSubmit"], _build_hook(info, "prompt", 10), in_list=True)
        server = {"type": "stdio", **info.build_mcp_server()}
        settings = [
            Setting(own, ["hooks", "SessionStart"], start, in_list=True),
            *([prompt] if info.prompt_hook else []),
            Setting(own, ["hooks", "Stop"], _build_hook(info, "stop", 10), in_list=True),
            # Without a timeout of its own, an end hook gets a share of 1.5 seconds.
            Setting(own, ["hooks", "SessionEnd"], _build_hook(info, "end", 20), in_list=True),
            Setting(own, ["permissions", "allow"], "mcp__soulkeep", in_list=True),
            *(Setting(own, ["permissions", "deny"], rule, in_list=True) for rule in denied),
            *(Setting(own, [EXCLUDES], pattern, in_list=True) for pattern in self._list_excludes(info)),
            Setting(servers, ["mcpServers", "soulkeep"], server),
        ]
        if info.mode == "project":
            # Otherwise Claude Code asks, and its suggested answer is to go on without the server.
            settings.append(Setting(own, ["enabledMcpjsonServers"], "soulkeep", in_list=True))
        if info.mode == "project" and (info.root / ".git").is_dir():
            # A worktree lacks the ignored .mcp.json, but gets the servers registered for its repository.
            keys = ["projects", info.root.as_posix(), "mcpServers", "soulkeep"]
            settings.append(Setting(_get_state_file(), keys, server))
        return settings

    def _list_excludes(self, info: ConnectionInfo) -> Iterator[str]:
        """Yield patterns of the other files from which Claude Code would load a soul."""
        if info.mode == "project":
            yield _escape_glob(self.get_user_root() / self.list_slots("user")[0].name)
        for file in info.agents_files:
            folders = [_escape_glob(file.parent)]
            if (file.parent / ".git").is_dir():
                # Cover the usual places of worktrees. In user settings, siblings would be other projects.
                folders.append(f"{folders[0]}/.claude/worktrees/*")
                if info.mode == "project":
                    folders.append(f"{_escape_glob(file.parent.parent)}/*")
            linked = file.with_name("CLAUDE.md").resolve() == file.resolve()
            for name in ("AGENTS.md", "CLAUDE.md") if linked else ("AGENTS.md",):
                yield from (f"{folder}/{name}" for folder in folders)

    def find_hidden_agents_files(self, applied: Sequence[dict[str, Any]], folder: Path) -> list[Path]:
        patterns = [setting["value"] for setting in applied if setting["keys"] == [EXCLUDES]]
        lineage = (folder, *folder.parents)
        files = (parent / "AGENTS.md" for parent in lineage)
        hidden = [file for file in files if any(map(file.match, patterns)) and file.is_file()]
        candidates = (parent / name for parent in lineage for name in _MEMORY_FILES)
        own = [file for file in candidates if file.is_file() and file.parent != self.get_user_root()]
        # Where there is a CLAUDE.md, Claude Code loads AGENTS.md only through an import or a link.
        if not own or any(_IMPORTS_AGENTS_FILE.search(file.read_bytes()) for file in own):
            return hidden
        return [file for file in hidden if file.resolve() in map(Path.resolve, own)]

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        files = [str(self.get_user_root() / "settings.json")]
        if info.mode == "project":
            files += [".claude/settings.json", ".claude/settings.local.json"]
        problems = []
        # The last file that sets disableAllHooks decides.
        deciding = [file for file in files if info.get_setting(file, "disableAllHooks") is not None][-1:]
        if deciding and info.get_setting(deciding[0], "disableAllHooks"):
            problems.append(
                ("Claude Code's hooks are disabled.", f"Remove disableAllHooks from {deciding[0]}.")
            )
        project = ("projects", info.root.as_posix())
        for file, keys in [
            *((file, ("disabledMcpjsonServers",)) for file in files if info.mode == "project"),
            (_get_state_file(), (*project, "disabledMcpjsonServers")),
            (_get_state_file(), (*project, "disabledMcpServers")),
        ]:
            names = info.get_setting(file, *keys)
            if isinstance(names, list) and "soulkeep" in names:
                remedy = f"Remove soulkeep from {keys[-1]} in {file}."
                problems.append(("The soulkeep MCP server is not approved in Claude Code.", remedy))
        return problems

    def is_foreign(self, event: dict[str, Any]) -> bool:
        return "cursor_version" in event

    def has_person(self, event: dict[str, Any]) -> bool:
        entrypoint = os.getenv("CLAUDE_CODE_ENTRYPOINT", "")
        if event.get("agent_id") or entrypoint.startswith("sdk"):
            return False
        attended = os.getenv("CLAUDE_CODE_SESSION_ATTENDED")
        return attended == "1" if attended else entrypoint in _INTERACTIVE_ENTRYPOINTS

    def starts_with_piped_text(self, event: dict[str, Any]) -> bool:
        if os.getenv("CLAUDE_CODE_ENTRYPOINT") != "cli" or event.get("source") in ("clear", "compact"):
            return False
        process = os.getenv("CLAUDE_PID", "")
        return process.isdecimal() and not terminals.is_terminal(int(process), 0)

    def read_prompt_and_reply(self, event: dict[str, Any]) -> tuple[object, object]:
        prompt, reply = super().read_prompt_and_reply(event)
        # Schedules and background tasks submit prompts in a person's session too.
        return prompt if event.get("source", "user") == "user" else None, reply

    def list_history_folders(self, root: Path) -> list[Path]:
        return [self.get_user_root() / "projects"]

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        return ["Start a new session of Claude Code."]


def _build_hook(info: ConnectionInfo, event: str, timeout: int) -> dict[str, Any]:
    """Build a hook entry. Name PowerShell if needed, since on Windows the default can be Git Bash."""
    entry = info.build_hook(event, timeout)
    if system.needs_powershell(entry["hooks"][0]["command"]):
        return info.build_hook(event, timeout, shell="powershell")
    return entry


def _list_deny_rules(folders: Sequence[PurePath]) -> list[str]:
    # In Claude Code's rules, as in Git Bash, C:\Users is /c/Users.
    in_bash = [re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", path.as_posix()) for path in folders]
    spellings = dict.fromkeys([*in_bash, *(path.as_posix() for path in folders), *map(str, folders)])
    texts = [*spellings, *(f"soulkeep {command}" for command in DATABASE_COMMANDS)]
    shells = ("Bash", "PowerShell") if system.IS_WINDOWS else ("Bash",)
    rules = [f"{tool}(/{folder}/**)" for folder in in_bash for tool in ("Read", "Edit")]
    return rules + [f"{shell}(*{text}*)" for shell in shells for text in texts]


def _get_state_file() -> str:
    return str(Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json")


def _escape_glob(path: Path) -> str:
    """Replace each special character with `?`, which Python's and Claude Code's globs read alike."""
    text, start = path.as_posix(), len(path.drive)
    return text[:start] + re.sub(r"[^\w/ .-]", "?", text[start:])


PLATFORM = ClaudeCode()
