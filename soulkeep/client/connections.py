"""A connection links one platform in one folder to one soul. It is stored outside the project."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from soulkeep.client import disk, git, managed_blocks, projects
from soulkeep.client.http import ClientError, Server
from transfer import platforms
from transfer.platforms.base import Platform

FORMAT = 1
FILE = "connection.json"
LOCK = "lock"


def get_config_dir() -> Path:
    """Return the folder that holds all of this account's connections."""
    return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config") / "soulkeep"


@dataclass
class Connection:
    """The fields are saved under their names in connection.json, which installed plugins also read."""

    folder: Path
    slug: str
    root: Path
    mode: Literal["project", "user"]
    url: str = ""
    token: str = ""
    token_origin: dict[str, str] | None = None
    """The soul, name and data folder of a token that `connect` made.

    Empty if the user supplied the token, and None if release 0.2.0 made the connection.
    """
    soul: str = ""
    send_transcript: bool = False
    prompt_hook: bool = False
    unattended_writes: bool = False
    """Whether a run with no person may call the tools that write."""
    guards_groups: bool = False
    """Whether the plugin that keeps private text from group chats is installed."""
    written: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By file: the text and spans from the last sync, and `kept`, the user's own text above them."""
    originals: dict[str, str | None] = field(default_factory=dict)
    """Each file as it was before the connection, in base64, or None if there was none."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By settings file: the settings that were applied, and the digest of the resulting file."""
    briefing: str = ""
    synced_at: str = ""
    project_path: str = ""
    """The project's path-based name at the last sync, so that its handoffs follow a move."""

    @classmethod
    def load_or_build(cls, slug: str, root: Path, mode: Literal["project", "user"]) -> "Connection":
        """Return the platform's connection in `root`, or a new, unsaved one."""
        found = (each for each in load_all(root) if (each.slug, each.root) == (slug, root))
        return next(found, None) or cls(get_config_dir() / f"{slug}-{os.urandom(5).hex()}", slug, root, mode)

    @classmethod
    def load(cls, folder: Path) -> "Connection":
        try:
            data = json.loads(disk.read_bytes(folder / FILE))
        except (OSError, ValueError) as error:
            raise ClientError(f"There is no connection in {folder}. Run `soulkeep connect` again.") from error
        if data.pop("format") > FORMAT:
            raise ClientError(f"The connection in {folder} was made by a newer Soulkeep. Upgrade this one.")
        return cls(**{**data, "folder": folder, "root": Path(data["root"])})

    @property
    def platform(self) -> Platform:
        return platforms.get(self.slug)

    @property
    def server(self) -> Server:
        return Server(self.url, self.token, self.slug)

    def get_project_folder(self, cwd: str = "") -> Path | None:
        """Return the project's folder. For a user-wide connection that is the session's `cwd`, if known."""
        if self.mode == "project":
            return self.root
        return Path(cwd) if cwd else None

    def get_project_name(self, cwd: str = "") -> str:
        """Return the project name under which handoffs are stored."""
        folder = self.get_project_folder(cwd)
        return projects.get_name(folder) if folder else ""

    def reaches(self, folder: Path) -> bool:
        """Return whether a session that starts in `folder` runs this project's hooks."""
        folder = folder.resolve()
        if folder == self.root or self.find_worktree(folder):
            return True
        return (
            self.platform.looks_upward and folder.is_relative_to(self.root) and bool(git.find_root(self.root))
        )

    def find_worktree(self, folder: Path) -> Path | None:
        """Return the project's linked git worktree that contains `folder`, if any.

        A linked worktree runs the project's hooks, but has none of the files that git ignores.
        """
        top = git.find_root(folder)
        if self.mode == "user" or not self.platform.rules_folder or not top or not (top / ".git").is_file():
            return None
        return top if git.find_common_dir(top) == self.root / ".git" else None

    @property
    def ignore_block(self) -> managed_blocks.Markers:
        return managed_blocks.build_ignore_markers(self.folder.name)

    def follow_move(self, here: Path) -> None:
        """Update `root` if the project has moved to `here` or a parent, as its .gitignore block shows."""
        if self.root.exists():
            return
        for folder in (here, *here.parents):
            if self.ignore_block.split(disk.read(folder / git.IGNORE_FILE) or "")[1] is not None:
                self.root = folder
                self.save()
                return

    def save(self) -> None:
        self._make_folder()
        # The folder holds the token and private text, and may lie in a repository of dotfiles.
        if not (self.folder / git.IGNORE_FILE).exists():
            disk.write(self.folder / git.IGNORE_FILE, "*\n")
        disk.write(
            self.folder / FILE, json.dumps({"format": FORMAT, **vars(self)}, default=str), private=True
        )

    def _make_folder(self) -> None:
        if not (self.folder / FILE).exists():
            disk.make_private_folder(self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the connection and reload it from disk, since two terminals may start at once."""
        # Imported here, since most hooks take no lock and the import would slow their start.
        from filelock import FileLock

        self._make_folder()
        try:
            with FileLock(self.folder / LOCK, poll_interval=0.01):
                if (self.folder / FILE).exists():
                    vars(self).update(vars(Connection.load(self.folder)))
                yield
        finally:
            # Leave no folder behind for a connection that was never saved, or has been removed.
            if not (self.folder / FILE).exists():
                with suppress(OSError):
                    disk.remove(self.folder / LOCK, self.folder.parent)

    def empty_folder(self) -> None:
        """Delete everything but the lock file, which Windows cannot delete while it is held."""
        for path in self.folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name != LOCK:
                disk.delete(path)

    def get_hook_stamp(self, name: str) -> Path:
        """Return the file whose modification time is the hook's last run."""
        return self.folder / "hooks" / name

    def rescue(self, name: str, text: str | bytes) -> Path:
        """Save text that would otherwise be lost, such as a refused write, and return the file's path."""
        # The time alone is not unique: Windows' clock moves in steps of up to 16 ms.
        path = self.folder / "rescued" / f"{time.time_ns()}-{os.urandom(3).hex()}" / Path(name).name
        disk.write(path, text, private=True)
        return path


def load_all(here: Path) -> list[Connection]:
    """Load every connection, and update any whose project has moved to `here`."""
    connections = [Connection.load(file.parent) for file in sorted(get_config_dir().glob(f"*/{FILE}"))]
    for connection in connections:
        connection.follow_move(here)
    return connections


def list_readable() -> list[Connection]:
    """Load the connections that can be read. Unlike `load_all`, skip broken ones and save nothing."""
    found = []
    for file in sorted(get_config_dir().glob(f"*/{FILE}")):
        with suppress(ClientError, AttributeError, KeyError, TypeError):
            found.append(Connection.load(file.parent))
    return found


def list_applying(here: Path) -> list[Connection]:
    """List the connections that apply in a folder, the nearest first."""
    applying = [
        found
        for found in load_all(here)
        if found.mode == "user" or here.is_relative_to(found.root) or found.find_worktree(here)
    ]
    return sorted(applying, key=lambda found: (not here.is_relative_to(found.root), -len(found.root.parts)))
