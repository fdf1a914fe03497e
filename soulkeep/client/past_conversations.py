"""Collect a connected tool's past conversations into one file, for an import."""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from soulkeep.client import connections, disk
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError
from transfer.history import sources
from transfer.history.conversations import Conversation, Skipped
from transfer.history.readers import bundle

FILE = "past-conversations.jsonl"


def exist(connection: Connection) -> bool:
    return any(isinstance(item, Conversation) for item in _read(connection))


def save(connection: Connection) -> tuple[Path, list[Skipped]]:
    """Write the conversations into the connection's private folder. Return the file, and what is damaged."""
    path, damaged = connection.folder / FILE, []

    # The server cannot ask this machine's git for the name that the hooks give a project.
    @cache
    def name_project(folder: str) -> str:
        if not connection.platform.logs_every_project:
            return connection.get_project_name()
        is_known = connection.mode == "project" or Path(folder).is_dir()
        return connection.get_project_name(folder) if is_known else folder

    disk.write(path, "", private=True)
    with path.open("a", encoding="utf-8", newline="\n") as file:
        for item in _read(connection):
            if isinstance(item, Conversation):
                file.write(bundle.format_line(replace(item, project=name_project(item.project))))
            elif item.damaged and item.reason != sources.NO_HISTORY:
                damaged.append(item)
    return path, damaged


def import_here(connection: Connection, file: Path) -> None:
    """Import `file` into the database that `connect --soul` took the token from, and delete it."""
    origin = connection.token_origin or {}
    command = [sys.executable, "-P", "-m", "soulkeep", "import", str(file), f"--into={origin['soul']}"]
    try:
        failed = subprocess.run(
            command, env={**os.environ, "SOULKEEP_HOME": origin["home"]}, check=False
        ).returncode
    finally:
        disk.delete(file)
    if failed:
        raise ClientError(
            "The tool is connected, but the import did not finish. Run `connect` again to go on."
        )


def _read(connection: Connection) -> Iterator[Conversation | Skipped]:
    nearer = [
        other
        for other in connections.list_readable()
        if (other.slug, other.mode) == (connection.slug, "project")
        and other.folder != connection.folder
        and (connection.mode == "user" or other.root.is_relative_to(connection.root))
    ]

    @cache
    def wants_folder(name: str) -> bool:
        if not connection.platform.logs_every_project:
            return True
        folder = Path(name)
        if not (name.isprintable() and folder.is_absolute()):
            return connection.mode == "user"
        # A folder with a connection of its own may have another soul.
        if any(other.reaches(folder) for other in nearer):
            return False
        return connection.mode == "user" or connection.reaches(folder)

    folders = [path for path in connection.platform.list_history_folders(connection.root) if path.is_dir()]
    for item in sources.read(*folders, wants_folder=wants_folder):
        if isinstance(item, Skipped) or (isinstance(item, Conversation) and wants_folder(item.project)):
            yield item
