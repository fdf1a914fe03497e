"""The `Platform` base class, which each supported tool subclasses, and the values that it works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from identity.files import paths
from transfer.platforms import system

Mode = Literal["export", "project", "user"]
"""Where files go: exported once into a folder, or synced for one project or for all of a user's."""

# Deny rules block these commands, since each opens the database and so could act as the owner.
DATABASE_COMMANDS = (
    *("init", "import", "export", "token", "reset-password", "serve", "worker"),
    *("connect", "disconnect", "doctor", "backup", "restore"),
)
MEMORIES = "private-memories/"
PRIVATE_FOLDERS = ("owner/", "self/memory/", "self/journal/", "self/sessions/", MEMORIES)
# Prefixes of the paths that hold the owner's private text. `private-` is for generated files.
PRIVATE = (
    *PRIVATE_FOLDERS,
    *("self/relationships.md", paths.GOALS, paths.ALTERNATE_PATHS[paths.GOALS], paths.DERIVATION),
    *("working-memory", "private-"),
)


def is_private(path: str) -> bool:
    return paths.make_key(path).startswith(PRIVATE)


@dataclass(frozen=True)
class Piece:
    """A self-file to lay out. With no revision, a ready-made section that the server generated."""

    path: str
    text: str
    revision: int | None = None
    always: bool = True
    unreviewed: bool = False
    description: str = ""

    @property
    def private(self) -> bool:
        return is_private(self.path)


@dataclass(frozen=True)
class Slot:
    """A file that the platform loads at every start."""

    name: str
    limit: int | None = None
    takes: Callable[[Piece], bool] = lambda piece: True
    opening: str = ""
    private: bool = False
    """The file may hold what the agent knows of its owner, and so is kept out of git."""
    shared: bool = False
    """Others write to the file too, so a connection owns one marked block and leaves the rest alone."""
    bare: bool = False
    """The file holds one piece with no section tags, as an agent that rewrites the file expects."""
    for_memories: bool = False
    """Text added between the file's sections is a memory, and not a change to the instructions."""


@dataclass(frozen=True)
class Setting:
    """A value in one of the platform's settings files. The file's extension says JSON, TOML or YAML."""

    file: str
    keys: Sequence[str]
    value: Any
    in_list: bool = False


@dataclass(frozen=True)
class ConnectionInfo:
    """The details of a connection that a platform needs to build its settings and files."""

    root: Path
    mode: Mode
    soul: str
    program: Sequence[str]
    connection: Path
    off_limits: Sequence[Path]
    prompt_hook: bool = False
    read_settings: Callable[[str], Any] = lambda name: {}
    """Parses a settings file, leaving out what this connection has set."""
    agents_files: Sequence[Path] = ()
    """The AGENTS.md files that a session could load, and that hold another connection's soul."""

    def get_setting(self, file: str, *keys: str) -> Any:
        """Return the user's own value of a setting, or None."""
        value = self.read_settings(file)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def build_command(self, *words: str) -> list[str]:
        return [*self.program, *words, "--connection", self.connection.as_posix()]

    def build_hook(self, event: str, timeout: int, **more: object) -> dict[str, Any]:
        """Build a hook entry in the format that Claude Code and Codex share."""
        command = system.join_command(self.build_command("hook", event))
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout, **more}]}

    def build_mcp_server(self) -> dict[str, Any]:
        """Build the MCP server entry. The bridge reads the token from the connection, so this has none."""
        program, *arguments = self.build_command("mcp")
        return {"command": program, "args": arguments}


class Platform:
    """A tool that an agent runs in: the files that it loads, its settings, and its hooks' formats."""

    slug: str
    title: str
    unit = "characters"
    total_limit: int | None = None
    hook_limit = 0
    """The maximum length of a start hook's output. If 0, working memory goes into a file."""
    end_seconds = 1.0
    """How long an end hook may wait for the server."""
    has_mcp = True
    has_groups = False
    """Other people talk to the agent in group chats. A plugin keeps private text from them."""
    has_transcripts = False
    has_prompt_hook = False
    """A hook runs on each prompt, and can add to what the model sees."""
    logs_every_project = True
    """The tool keeps the conversations of all projects together, and each names its folder."""
    looks_upward = True
    """The tool finds a project's settings when started in a subfolder."""
    loads_both_modes = False
    """With both a user and a project connection, the tool would unavoidably load the soul twice."""
    wraps_mcp_servers = False
    """The tool starts each MCP server through a wrapper process."""
    rules_folder = ""
    """Where a start hook can write files that the same session loads. If set, hooks run in worktrees too."""
    limits_unattended_runs = False
    """The bridge can detect a run with no person, and makes it read-only unless the owner opts in."""
    notebooks: Sequence[str] = ()
    """Glob patterns of the files in which the agent keeps its own notes."""
    memory_folder = ""
    """The folder, if any, that the tool searches for notes. An export puts memories there."""

    @property
    def has_start_hook(self) -> bool:
        return bool(self.hook_limit)

    @property
    def folder(self) -> str:
        """Where a connection keeps the self-files that are not loaded."""
        return f".soulkeep/{self.slug}"

    def measure(self, text: str) -> int:
        """Measure `text` in the platform's `unit`."""
        return len(text)

    def list_slots(self, mode: Mode) -> list[Slot]:
        """List the files that the platform loads, in the order in which they are tried for each piece."""
        raise NotImplementedError

    def build_opening(self, name: str, pieces: Sequence[Piece]) -> str:
        """Return the text that goes before the orientation."""
        return ""

    def get_export_files(self) -> dict[str, str]:
        """Return the fixed files that an export has besides the slots."""
        return {}

    def get_skills_folder(self, mode: Mode) -> str | None:
        """Return the platform's skills folder."""
        return None

    def find_load_problem(self, text: str) -> str:
        """Return why the platform would refuse to load a file with `text`, or "" if it would not."""
        return ""

    def would_alter(self, text: str) -> bool:
        """Return whether the platform would change `text` outside a code fence."""
        return False

    def get_user_root(self) -> Path | None:
        """Return the folder for the files that apply to every project."""
        return None

    def find_project_root(self, here: Path) -> Path | None:
        """Return the folder to connect when run in `here`, or None to connect for the user instead."""
        return here

    def list_other_loaded_files(self, root: Path, mode: Mode) -> list[Path]:
        """List the other files that count toward the total limit."""
        return []

    def find_hidden_agents_files(self, applied: Sequence[dict[str, Any]], folder: Path) -> list[Path]:
        """List the AGENTS.md files that the `applied` settings exclude from a session in `folder`."""
        return []

    def build_settings(self, info: ConnectionInfo) -> list[Setting]:
        return []

    def build_files(self, info: ConnectionInfo) -> dict[str, str]:
        """Return the whole files that the connection needs, by path under its root or by absolute path."""
        return {}

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        """Convert a hook's input to Claude Code's field names, such as `session_id` and `cwd`."""
        return event

    def read_call(self, meta: dict[str, Any]) -> dict[str, Any]:
        """Convert the session details in an MCP call's `_meta` to an event. Return {} if there are none."""
        return {}

    def is_foreign(self, event: dict[str, Any]) -> bool:
        """Return whether the hook is run by another program that reads this platform's settings."""
        return False

    def format_output(self, hook: str, text: str) -> str:
        """Convert a hook's output from Claude Code's format to this platform's."""
        return text

    def has_person(self, event: dict[str, Any]) -> bool:
        """Return whether the owner is typing: not a piped or scheduled run, a subagent or a group chat."""
        return True

    def starts_with_piped_text(self, event: dict[str, Any]) -> bool:
        """Tell from a start hook's input whether a person's session takes its first prompt from a pipe."""
        return False

    def find_problems(self, info: ConnectionInfo) -> list[tuple[str, str]]:
        """List what in the platform's own state keeps the connection from working, each with its remedy."""
        return []

    def read_prompt_and_reply(self, event: dict[str, Any]) -> tuple[object, object]:
        """Return the prompt and the reply in a hook's input. Either may be missing."""
        return event.get("prompt"), event.get("last_assistant_message")

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        """Count the session's tool calls so far, for a platform without a Claude Code transcript."""
        return 0

    def list_history_folders(self, root: Path) -> list[Path]:
        """List where the tool keeps its past conversations, if they can be imported."""
        return []

    def find_unsafe_setting(self, info: ConnectionInfo) -> str:
        """Describe a user's setting that would make a connection unsafe, or return ""."""
        return ""

    def list_advice(self, info: ConnectionInfo) -> list[str]:
        """List what the owner should do or know after connecting."""
        return []
