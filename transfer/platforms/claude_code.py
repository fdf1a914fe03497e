import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from transfer.platforms import system, terminals
from transfer.platforms.base import DATABASE_COMMANDS, Mode, Platform, Setting, Slot, Wiring

FILE_BYTES = 4 * 1024 * 1024
# It reads `@word` as a file to import, and removes comments. Neither happens inside a code fence.
_INTERPRETED = re.compile(r"(?<!\S)@\S|<!--")

# For versions, and MCP servers, that are not told whether the session is attended.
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
            own, servers = "settings.json", _state_file()
        else:
            own, servers = ".claude/settings.local.json", ".mcp.json"
        denied = _list_deny_rules(wiring.off_limits)
        start = {"matcher": "startup|resume|clear|compact|fork", **_build_hook(wiring, "start", 15)}
        prompt = Setting(own, ["hooks", "UserPromptSubmit"], _build_hook(wiring, "prompt", 10), in_list=True)
        server = {"type": "stdio", **wiring.mcp_server()}
        settings = [
            Setting(own, ["hooks", "SessionStart"], start, in_list=True),
            *([prompt] if wiring.prompt_hook else []),
            Setting(own, ["hooks", "Stop"], _build_hook(wiring, "stop", 10), in_list=True),
            # Without a timeout of its own, an end hook gets a share of 1.5 seconds.
            Setting(own, ["hooks", "SessionEnd"], _build_hook(wiring, "end", 20), in_list=True),
            Setting(own, ["permissions", "allow"], "mcp__soulkeep", in_list=True),
            *(Setting(own, ["permissions", "deny"], rule, in_list=True) for rule in denied),
            *(Setting(own, [EXCLUDES], pattern, in_list=True) for pattern in self._list_excludes(wiring)),
            Setting(servers, ["mcpServers", "soulkeep"], server),
        ]
        if wiring.mode == "project":
            # Otherwise Claude Code asks, and its suggested answer is to go on without the server.
            settings.append(Setting(own, ["enabledMcpjsonServers"], "soulkeep", in_list=True))
        if wiring.mode == "project" and (wiring.root / ".git").is_dir():
            # A worktree lacks the ignored .mcp.json, but gets the servers that are noted for its repository.
            keys = ["projects", wiring.root.as_posix(), "mcpServers", "soulkeep"]
            settings.append(Setting(_state_file(), keys, server))
        return settings

    def _list_excludes(self, wiring: Wiring) -> Iterator[str]:
        """Patterns of the other files from which a soul would arrive."""
        if wiring.mode == "project":
            yield _escape_glob(self.user_root() / self.slots("user")[0].name)
        for file in wiring.agents_files:
            folders = [_escape_glob(file.parent)]
            if (file.parent / ".git").is_dir():
                # Where worktrees usually are. In the user's settings, siblings would be other projects.
                folders.append(f"{folders[0]}/.claude/worktrees/*")
                if wiring.mode == "project":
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
        own = [file for file in candidates if file.is_file() and file.parent != self.user_root()]
        # Beside a CLAUDE.md, it loads AGENTS.md only through an import or a link.
        if not own or any(_IMPORTS_AGENTS_FILE.search(file.read_bytes()) for file in own):
            return hidden
        return [file for file in hidden if file.resolve() in map(Path.resolve, own)]

    def find_problems(self, wiring: Wiring) -> list[tuple[str, str]]:
        files = [str(self.user_root() / "settings.json")]
        if wiring.mode == "project":
            files += [".claude/settings.json", ".claude/settings.local.json"]
        problems = []
        # Of the files that set it, the last one decides.
        deciding = [file for file in files if wiring.setting(file, "disableAllHooks") is not None][-1:]
        if deciding and wiring.setting(deciding[0], "disableAllHooks"):
            problems.append(
                ("Claude Code's hooks are disabled.", f"Remove disableAllHooks from {deciding[0]}.")
            )
        project = ("projects", wiring.root.as_posix())
        for file, keys in [
            *((file, ("disabledMcpjsonServers",)) for file in files if wiring.mode == "project"),
            (_state_file(), (*project, "disabledMcpjsonServers")),
            (_state_file(), (*project, "disabledMcpServers")),
        ]:
            names = wiring.setting(file, *keys)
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

    def exchange(self, event: dict[str, Any]) -> tuple[object, object]:
        prompt, reply = super().exchange(event)
        # Schedules and background tasks submit prompts in a person's session too.
        return prompt if event.get("source", "user") == "user" else None, reply

    def advice(self, wiring: Wiring) -> list[str]:
        return ["Start a new session of Claude Code."]


def _build_hook(wiring: Wiring, event: str, timeout: int) -> dict[str, Any]:
    """On Windows it runs a hook in Git Bash if that is installed, unless the hook names its shell."""
    entry = wiring.hook(event, timeout)
    if system.needs_powershell(entry["hooks"][0]["command"]):
        return wiring.hook(event, timeout, shell="powershell")
    return entry


def _list_deny_rules(folders: Sequence[PurePath]) -> list[str]:
    # In its rules, as in Git Bash, C:\Users is /c/Users.
    in_bash = [re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", path.as_posix()) for path in folders]
    spellings = dict.fromkeys([*in_bash, *(path.as_posix() for path in folders), *map(str, folders)])
    texts = [*spellings, *(f"soulkeep {command}" for command in DATABASE_COMMANDS)]
    shells = ("Bash", "PowerShell") if system.IS_WINDOWS else ("Bash",)
    rules = [f"{tool}(/{folder}/**)" for folder in in_bash for tool in ("Read", "Edit")]
    return rules + [f"{shell}(*{text}*)" for shell in shells for text in texts]


def _state_file() -> str:
    return str(Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json")


def _escape_glob(path: Path) -> str:
    """A wildcard stands for each special character, which Python's and Claude Code's globs read alike."""
    text, start = path.as_posix(), len(path.drive)
    return text[:start] + re.sub(r"[^\w/ .-]", "?", text[start:])


PLATFORM = ClaudeCode()
