"""What Soulkeep needs to know about a platform."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from identity.files import paths
from transfer.platforms import system

Mode = Literal["export", "project", "user"]
"""Files written once into a folder, or kept up to date for one project or for all of a user's."""

# A deny rule names these, since each of them opens the database and so could act as the owner.
DATABASE_COMMANDS = (
    *("init", "import", "export", "token", "reset-password", "serve", "worker"),
    *("connect", "disconnect", "doctor", "backup", "restore"),
)
MEMORIES = "private-memories/"
PRIVATE_FOLDERS = ("owner/", "self/memory/", "self/journal/", "self/sessions/", MEMORIES)
# How the paths start that tell of the owner's life. `private-` is for files that Soulkeep generates.
PRIVATE = (
    *PRIVATE_FOLDERS,
    *("self/relationships.md", paths.GOALS, paths.ALTERNATE_PATHS[paths.GOALS], paths.DERIVATION),
    *("working-memory", "private-"),
)


def is_private(path: str) -> bool:
    return paths.make_key(path).startswith(PRIVATE)


@dataclass(frozen=True)
class Piece:
    """A self-file, or with no revision, a finished section that the server wrote."""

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
    """It may hold what the agent knows of its owner, and so is kept out of git."""
    shared: bool = False
    """Others write here too, so a connection owns one marked block and leaves the rest alone."""
    bare: bool = False
    """It holds one piece and nothing else, as an agent that rewrites it expects."""
    for_memories: bool = False
    """Text added between its sections is a memory, and not a change to the instructions."""


@dataclass(frozen=True)
class Setting:
    """A value in one of the platform's settings files: JSON, TOML or YAML, by its ending."""

    file: str
    keys: Sequence[str]
    value: Any
    in_list: bool = False


@dataclass(frozen=True)
class Wiring:
    """What a platform is told about one connection."""

    root: Path
    mode: Mode
    soul: str
    program: Sequence[str]
    connection: Path
    off_limits: Sequence[Path]
    prompt_hook: bool = False
    read_settings: Callable[[str], Any] = lambda name: {}
    """What a settings file holds, apart from what this connection has set."""
    agents_files: Sequence[Path] = ()
    """The AGENTS.md files within its reach in which another platform's connection keeps a soul."""

    def setting(self, file: str, *keys: str) -> Any:
        """The user's own value, or None."""
        value = self.read_settings(file)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def command(self, *words: str) -> list[str]:
        return [*self.program, *words, "--connection", self.connection.as_posix()]

    def hook(self, event: str, timeout: int, **more: object) -> dict[str, Any]:
        """An entry in the form that Claude Code and Codex share."""
        command = system.join_command(self.command("hook", event))
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout, **more}]}

    def mcp_server(self) -> dict[str, Any]:
        """The bridge reads the token from the connection, so no settings file holds it."""
        program, *arguments = self.command("mcp")
        return {"command": program, "args": arguments}


class Platform:
    slug: str
    title: str
    unit = "characters"
    total_limit: int | None = None
    hook_limit = 0
    """How much a start hook may say. With no room, working memory goes into a file."""
    end_seconds = 1.0
    """How long an end hook may wait for the server."""
    has_mcp = True
    has_groups = False
    """Other people talk to its agent, in group chats. A connection's plugin keeps private text from them."""
    has_transcripts = False
    has_prompt_hook = False
    """It has a hook that runs on each prompt, and can add to what the model sees."""
    looks_upward = True
    """It finds a project's settings from a folder below it."""
    loads_both_modes = False
    """With a user's and a project's connection it would load the soul twice, and no setting prevents that."""
    wraps_mcp_servers = False
    """It starts an MCP server through a process of its own."""
    rules_folder = ""
    """Where a start hook can write files that the same session loads. Its hooks run in git worktrees too."""
    limits_unattended_runs = False
    """The bridge can tell a run with no person, and lets it only read unless the owner has opted in."""
    notebooks: Sequence[str] = ()
    """Patterns of the files in which its agent keeps notes by itself."""
    memory_folder = ""
    """Where it searches for notes by itself, if it does, and so where an export puts memories."""

    @property
    def has_start_hook(self) -> bool:
        return bool(self.hook_limit)

    @property
    def folder(self) -> str:
        """Where a connection keeps the self-files that are not loaded."""
        return f".soulkeep/{self.slug}"

    def size(self, text: str) -> int:
        return len(text)

    def slots(self, mode: Mode) -> list[Slot]:
        """In the order in which they are offered a piece."""
        raise NotImplementedError

    def opening(self, name: str, pieces: Sequence[Piece]) -> str:
        """What stands before the orientation."""
        return ""

    def export_files(self) -> dict[str, str]:
        """Fixed files that an export has besides the slots."""
        return {}

    def skills(self, mode: Mode) -> str | None:
        """The folder of the platform's skills."""
        return None

    def objection(self, text: str) -> str:
        """Why the platform would drop a file that held `text`, if it would."""
        return ""

    def alters(self, text: str) -> bool:
        """Whether the platform would change `text`, unless it stood in a code fence."""
        return False

    def user_root(self) -> Path | None:
        """Where the files go that apply to every project."""
        return None

    def project_root(self, here: Path) -> Path | None:
        return here

    def neighbours(self, root: Path, mode: Mode) -> list[Path]:
        """Other files that count toward the total limit."""
        return []

    def find_hidden_agents_files(self, applied: Sequence[dict[str, Any]], folder: Path) -> list[Path]:
        """The AGENTS.md files that a session in `folder` would load, but for the settings in `applied`."""
        return []

    def settings(self, wiring: Wiring) -> list[Setting]:
        return []

    def files(self, wiring: Wiring) -> dict[str, str]:
        """Whole files that the connection needs, by name under its root or by absolute path."""
        return {}

    def read_event(self, hook: str, event: dict[str, Any]) -> dict[str, Any]:
        """A hook's input, under the names that Claude Code gives it, such as `session_id` and `cwd`."""
        return event

    def read_call(self, meta: dict[str, Any]) -> dict[str, Any]:
        """What the `_meta` of an MCP call says of its session, as an event. Empty if it says nothing."""
        return {}

    def is_foreign(self, event: dict[str, Any]) -> bool:
        """Whether another program, which reads this one's settings, is running the hook."""
        return False

    def write_output(self, hook: str, text: str) -> str:
        """What a hook prints, from what it would print for Claude Code."""
        return text

    def has_person(self, event: dict[str, Any]) -> bool:
        """Whether the owner is typing: not in a piped or scheduled run, a subagent or a group chat."""
        return True

    def starts_with_piped_text(self, event: dict[str, Any]) -> bool:
        """From a start hook's input: whether a person's session takes its first prompt from a pipe."""
        return False

    def find_problems(self, wiring: Wiring) -> list[tuple[str, str]]:
        """What in the platform's own state keeps the connection from working, each with its remedy."""
        return []

    def exchange(self, event: dict[str, Any]) -> tuple[object, object]:
        """The prompt and the reply in a hook's input, where it has them."""
        return event.get("prompt"), event.get("last_assistant_message")

    def count_tool_calls(self, event: dict[str, Any]) -> int:
        """The session's tool calls so far, where its log is not a transcript in Claude Code's format."""
        return 0

    def added_context(self, text: str) -> str:
        """What a prompt hook prints, to put `text` before the model."""
        return text

    def obstacle(self, wiring: Wiring) -> str:
        """A setting of the user's under which a connection would not be safe, if there is one."""
        return ""

    def advice(self, wiring: Wiring) -> list[str]:
        """What the owner should do or know after connecting."""
        return []
