"""Create and revoke the tokens that `connect --soul` keeps in this machine's database."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from soulkeep import data_dir
from soulkeep.client import connections
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused

MAX_NAME_CHARS = 80


def is_accepted(connection: Connection) -> bool:
    try:
        return bool(connection.server.call("GET", "status"))
    except Refused:
        return False


def create(connection: Connection, soul: str, url: str | None) -> None:
    made = _run_command(str(data_dir.locate()), "token", "create", soul, "--name", _build_name(connection))
    connection.url, connection.token = url or made["url"], made["token"]
    connection.token_origin = {"soul": soul, "name": _build_name(connection), "home": str(data_dir.locate())}


def release(connection: Connection) -> str:
    """Revoke the token if `connect` made it and no other connection uses it. Return a message to print."""
    token, origin = f"The token …{connection.token[-4:]}", connection.token_origin
    supplied = f"{token} is one that you gave, and stays valid. Revoke it if nothing else uses it."
    if origin is None and data_dir.locate().is_dir():
        # Release 0.2.0 did not record a token's origin, but the token's name in the database shows it.
        origin = {"soul": connection.soul, "name": _build_name(connection), "home": str(data_dir.locate())}
    if not origin:
        return supplied
    try:
        row = _find_row(origin, connection.token)
        if row["access"] == "revoked":
            return f"{token} is already revoked."
        for other in connections.load_all(connection.root):
            if other.folder != connection.folder and other.token == connection.token:
                with other.locked():
                    other.token_origin = origin
                    other.save()
                return (
                    f"{token} stays valid until {other.platform.title} in {other.root} is disconnected too."
                )
        _run_command(origin["home"], "token", "revoke", origin["soul"], row["id"])
    except ClientError as error:
        if connection.token_origin is None:
            return (
                f"{token} is not known to come from `connect`, and stays valid. Revoke it if nothing uses it."
            )
        return (
            f"{token} could not be revoked, and is still valid: the server's database was not reached. "
            f"Revoke it on the soul's Connect page, or with `soulkeep token revoke`. The cause: {error}"
        )
    return f"{token} is revoked."


def _build_name(connection: Connection) -> str:
    return " ".join(f"{connection.platform.title} in {connection.root.name}"[:MAX_NAME_CHARS].split())


def _find_row(origin: dict[str, str], token: str) -> dict[str, Any]:
    """Find the token's row by name and ending, since after a restore its id may be another token's."""
    if not Path(origin["home"]).is_dir():
        raise ClientError(f"{origin['home']} is gone.")
    for row in _run_command(origin["home"], "token", "list", origin["soul"])["tokens"]:
        if (row["name"], row["ending"]) == (origin["name"], token[-4:]):
            return dict(row)
    raise ClientError(f"The database of {origin['home']} does not have it.")


def _run_command(data_folder: str, *arguments: str) -> dict[str, Any]:
    """Run a command that opens the database, in a process of its own."""
    command = [sys.executable, "-P", "-m", "soulkeep", *arguments, "--json"]
    env = {**os.environ, "SOULKEEP_HOME": data_folder}
    result = subprocess.run(
        command, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if result.returncode:
        raise ClientError(result.stderr.strip().removeprefix("Error: "))
    return json.loads(result.stdout)
