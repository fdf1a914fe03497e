"""Check that the server responds, accepts the token, and has no newer files."""

from collections.abc import Iterator
from typing import NamedTuple

from soulkeep.client import disk, managed_blocks
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused
from soulkeep.client.status.findings import Result, format_connect_command, format_names, format_sync_command
from soulkeep.client.workspace import Workspace

TIMEOUT_SECONDS = 5


class Access(NamedTuple):
    results: list[Result]
    works: bool = False
    read_only: bool = False


def check_access(connection: Connection) -> Access:
    answers = Result("server", "ok", f"Soulkeep answers at {connection.url}.")
    try:
        token = connection.server.call("GET", "token", timeout=TIMEOUT_SECONDS)
    except Refused as refusal:
        if refusal.status not in (401, 403):
            message = f"{connection.url} refused the check with status {refusal.status}. {refusal}"
            remedy = "Check the address, and that the server runs the same release as this command."
            return Access([Result("server", "fault", message, remedy)])
        restore = f"Bring {connection.soul} back from the archive, on its Settings page."
        remedy = restore if refusal.status == 403 else _suggest_new_token(connection)
        return Access([answers, Result("token", "fault", str(refusal), remedy)])
    except ClientError as error:
        remedy = "Start it with `soulkeep serve`. If it has moved, paste the line from its Connect page."
        return Access([Result("server", "fault", str(error), remedy)])
    name = f"The token …{connection.token[-4:]}"
    if token["read_only"]:
        message = f"{name} is read-only, so the agent can save no memory or handoff."
        result = Result("token", "warning", message, _suggest_new_token(connection))
    else:
        result = Result("token", "ok", f"{name} can read and write {token['soul']}.")
    return Access([answers, result], works=True, read_only=token["read_only"])


def _suggest_new_token(connection: Connection) -> str:
    if connection.token_origin:
        command = format_connect_command(
            connection, "connect", "--soul", connection.soul, "--url", connection.url
        )
        return f"Run `{command}` for a new token."
    command = format_connect_command(connection, "connect", "--token", "TOKEN")
    return f"Make a token on {connection.soul}'s Connect page, and run `{command}`."


def check_files(connection: Connection, access: Access) -> Iterator[Result]:
    workspace, sync = Workspace(connection), f"Run `{format_sync_command(connection)}`."
    missing = [name for name in connection.written if _is_missing(workspace, name)]
    edited = [edit["name"] for edit in workspace.list_edits()]
    results = []
    if missing:
        results.append(Result("files", "fault", f"The soul is missing from {format_names(missing)}.", sync))
    if edited:
        results.append(Result("files", "warning", f"Edits to {format_names(edited)} are not sent yet.", sync))
    yield from results
    if not access.works:
        yield Result("files", "note", f"Not compared with the server. Last synced {connection.synced_at}.")
        return
    wanted = workspace.render_files(workspace.request_sync([], "", timeout=TIMEOUT_SECONDS))
    newer = [name for name, (_, text) in wanted.items() if text != workspace.local.get(name)]
    removed = [name for name in connection.written if name not in wanted]
    stale = [name for name in (*newer, *removed) if name not in missing and name not in edited]
    if stale and connection.platform.has_start_hook:
        yield Result(
            "files", "note", f"Out of date until the next session starts: {format_names(stale)}.", sync
        )
    elif stale:
        yield Result("files", "fault", f"Out of date, and no hook updates them: {format_names(stale)}.", sync)
    elif not results:
        yield Result("files", "ok", "Present and current.")


def _is_missing(workspace: Workspace, name: str) -> bool:
    text = disk.read(workspace.get_path(name))
    return text is None or (workspace.is_shared(name) and managed_blocks.MARKDOWN.split(text)[1] is None)
