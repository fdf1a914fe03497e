"""What a check reports."""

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


def connect_command(connection: Connection, verb: str = "connect", *options: str) -> str:
    """`connect` or `disconnect` for this connection, to paste in the current folder."""
    # A platform with no files for a project is connected for the user without being told.
    for_user = connection.mode == "user" and connection.platform.project_root(connection.root)
    command = system.join_command(
        ["soulkeep", verb, connection.slug, *(["--user"] if for_user else []), *options]
    )
    return _in_folder(connection, command)


def sync_command(connection: Connection) -> str:
    return _in_folder(connection, "soulkeep sync")


def _in_folder(connection: Connection, command: str) -> str:
    if connection.mode == "user" or connection.root == Path.cwd().resolve():
        return command
    return system.prefix_with_cd(connection.root, command)


def list_some(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:4]) + (f" and {len(unique) - 4} more" if len(unique) > 4 else "")
