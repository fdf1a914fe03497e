"""The results of status checks, and the commands that their remedies suggest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from soulkeep.client.connections import Connection
from transfer.platforms import system

Status = Literal["ok", "note", "warning", "fault"]


class Result(NamedTuple):
    check: str
    status: Status
    message: str
    remedy: str = ""


@dataclass(frozen=True)
class Finding:
    """A result, with the connection that it is about."""

    check: str
    status: Status
    message: str
    remedy: str = ""
    platform: str = ""
    folder: str = ""
    soul: str = ""

    @property
    def failed(self) -> bool:
        return self.status == "fault"


def format_connect_command(connection: Connection, verb: str = "connect", *options: str) -> str:
    """Format this connection's `connect` or `disconnect` command, to paste in the current folder."""
    # A platform that has no project files is always connected for the user, and needs no --user.
    for_user = connection.mode == "user" and connection.platform.find_project_root(connection.root)
    command = system.join_command(
        ["soulkeep", verb, connection.slug, *(["--user"] if for_user else []), *options]
    )
    return _prefix_with_cd(connection, command)


def format_sync_command(connection: Connection) -> str:
    return _prefix_with_cd(connection, "soulkeep sync")


def _prefix_with_cd(connection: Connection, command: str) -> str:
    if connection.mode == "user" or connection.root == Path.cwd().resolve():
        return command
    return system.prefix_with_cd(connection.root, command)


def format_names(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:4]) + (f" and {len(unique) - 4} more" if len(unique) > 4 else "")
