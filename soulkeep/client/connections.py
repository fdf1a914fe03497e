"""A connection: one platform in one place, joined to one soul. It is kept outside the project."""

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


def home() -> Path:
    return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config") / "soulkeep"


@dataclass
class Connection:
    folder: Path
    slug: str
    root: Path
    mode: Literal["project", "user"]
    url: str = ""
    token: str = ""
    token_origin: dict[str, str] | None = None
    """The soul, name and data folder of a token that `connect` made. Empty if given, None if not known."""
    soul: str = ""
    send_transcript: bool = False
    prompt_hook: bool = False
    unattended_writes: bool = False
    """A run with no person may call the tools that write."""
    guards_groups: bool = False
    """The plugin that keeps private text from group chats is installed."""
    written: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each file as the server last gave it: its text and spans, and the text that is `kept` before it."""
    originals: dict[str, str | None] = field(default_factory=dict)
    """Each file as it was before the connection, in base64, or None if there was none."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By file: what was set in it, and the digest of the result."""
    briefing: str = ""
    synced_at: str = ""
    project_path: str = ""
    """The project's name by its path at the last sync, so that its handoffs follow a move."""

    @classmethod
    def at(cls, slug: str, root: Path, mode: Literal["project", "user"]) -> "Connection":
        """The platform's connection in `root`, or a new one."""
        found = (each for each in known(root) if (each.slug, each.root) == (slug, root))
        return next(found, None) or cls(home() / f"{slug}-{os.urandom(5).hex()}", slug, root, mode)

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

    def project_folder(self, cwd: str = "") -> Path | None:
        """A connection for every project is in one only while a session works in `cwd`."""
        if self.mode == "project":
            return self.root
        return Path(cwd) if cwd else None

    def project(self, cwd: str = "") -> str:
        """The name under which handoffs are kept."""
        folder = self.project_folder(cwd)
        return projects.name_of(folder) if folder else ""

    def reaches(self, folder: Path) -> bool:
        """Whether a session that starts in `folder` gets this project's hooks."""
        folder = folder.resolve()
        if folder == self.root or self.find_worktree(folder):
            return True
        return self.platform.looks_upward and folder.is_relative_to(self.root) and bool(git.top_of(self.root))

    def find_worktree(self, folder: Path) -> Path | None:
        """The project's other git worktree around `folder`, which gets the hooks but no ignored file."""
        top = git.top_of(folder)
        if self.mode == "user" or not self.platform.rules_folder or not top or not (top / ".git").is_file():
            return None
        return top if git.common_folder(top) == self.root / ".git" else None

    @property
    def ignore_block(self) -> managed_blocks.Markers:
        return managed_blocks.ignore_rules(self.folder.name)

    def follow(self, here: Path) -> None:
        """If the project has been moved to around `here`, which its ignore rules show, move with it."""
        for folder in () if self.root.exists() else (here, *here.parents):
            if self.ignore_block.split(disk.read(folder / git.IGNORE_FILE) or "")[1] is not None:
                self.root = folder
                return self.save()
        return None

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
        """Work alone on the connection as it now is: two terminals may start at once."""
        # Imported here, since most hooks take no lock and it would slow their start.
        from filelock import FileLock

        self._make_folder()
        try:
            with FileLock(self.folder / LOCK, poll_interval=0.01):
                if (self.folder / FILE).exists():
                    vars(self).update(vars(Connection.load(self.folder)))
                yield
        finally:
            # A connection that was never made, or is undone, leaves nothing behind.
            if not (self.folder / FILE).exists():
                with suppress(OSError):
                    disk.remove(self.folder / LOCK, self.folder.parent)

    def empty_folder(self) -> None:
        """Delete all but the lock, which Windows cannot delete while it is held."""
        for path in self.folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name != LOCK:
                disk.delete(path)

    def hook_stamp(self, name: str) -> Path:
        """A file that was last modified when this hook last ran."""
        return self.folder / "hooks" / name

    def rescue(self, name: str, text: str | bytes) -> Path:
        """Keep text that the server did not take."""
        # The time alone is not unique: Windows' clock moves in steps of up to 16 ms.
        path = self.folder / "rescued" / f"{time.time_ns()}-{os.urandom(3).hex()}" / Path(name).name
        disk.write(path, text, private=True)
        return path


def known(here: Path) -> list[Connection]:
    connections = [Connection.load(file.parent) for file in sorted(home().glob(f"*/{FILE}"))]
    for connection in connections:
        connection.follow(here)
    return connections


def list_readable() -> list[Connection]:
    """Unlike `known`, this changes nothing, and a broken connection does not stop it."""
    found = []
    for file in sorted(home().glob(f"*/{FILE}")):
        with suppress(ClientError, AttributeError, KeyError, TypeError):
            found.append(Connection.load(file.parent))
    return found


def around(here: Path) -> list[Connection]:
    """The connections that apply in a folder, the nearest first."""
    applying = [
        found
        for found in known(here)
        if found.mode == "user" or here.is_relative_to(found.root) or found.find_worktree(here)
    ]
    return sorted(applying, key=lambda found: (not here.is_relative_to(found.root), -len(found.root.parts)))
