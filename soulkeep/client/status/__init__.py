"""Check connections from end to end, without changing any file or anything on the server."""

from collections.abc import Callable, Iterator
from pathlib import Path

from soulkeep.client import connections
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError
from soulkeep.client.status import capture, duplicates, installed, remote
from soulkeep.client.status.findings import Finding, Result, format_connect_command
from soulkeep.client.status.read_only import ReadOnlyConnection

__all__ = ["Finding", "check", "check_all"]


def check(connection: Connection) -> list[Finding]:
    return _check(connection, _load_all()[0])


def check_all() -> list[Finding]:
    """Check all of this account's connections. Those that apply in the current folder come last."""
    here = Path.cwd().resolve()
    known, findings = _load_all()
    for connection in sorted(known, key=lambda each: duplicates.applies_in(each, here)):
        findings += _check(connection, known)
    if not any(duplicates.applies_in(each, here) for each in known):
        message, remedy = "No tool is connected in this folder.", "Run `soulkeep connect PLATFORM` here."
        findings.append(
            Finding("connection", "note" if known else "fault", message, remedy, folder=str(here))
        )
    return findings


def _load_all() -> tuple[list[Connection], list[Finding]]:
    """Return the connections that can be read, and a fault for each of the others."""
    known: list[Connection] = []
    faults = []
    for file in sorted(connections.get_config_dir().glob(f"*/{connections.FILE}")):
        try:
            connection = ReadOnlyConnection.load(file.parent)
            connection.follow_move(Path.cwd().resolve())
        except (ClientError, OSError, AttributeError, KeyError, TypeError) as error:
            message = f"{file} cannot be read: {error.__cause__ or error}"
            remedy = f"Move that folder out of {connections.get_config_dir()}, and connect the tool again."
            faults.append(Finding("connection", "fault", message, remedy, folder=str(file.parent)))
        else:
            known.append(connection)
    return known, faults


def _check(connection: Connection, known: list[Connection]) -> list[Finding]:
    results = _run_checks(ReadOnlyConnection(**vars(connection)), known)
    return [Finding(*result, connection.slug, str(connection.root), connection.soul) for result in results]


def _run_checks(connection: Connection, known: list[Connection]) -> Iterator[Result]:
    if not connection.root.is_dir():
        yield Result(
            "files",
            "warning",
            f"{connection.root} is gone.",
            "If it was moved, run `soulkeep sync` where it is now. If it was deleted, create it again and "
            f"run `{format_connect_command(connection, 'disconnect')}`.",
        )
        return
    access = remote.check_access(connection)
    yield from access.results
    checks: dict[str, Callable[[Connection], Iterator[Result]]] = {
        "files": lambda each: remote.check_files(each, access),
        "settings": installed.check_settings,
        "command": installed.check_command,
        "hooks": installed.check_hooks,
        "capture": lambda each: capture.check_capture(each, read_only=access.read_only),
        "outbox": capture.check_outbox,
        "doubles": lambda each: duplicates.check_duplicates(each, known),
    }
    for name, run in checks.items():
        try:
            yield from run(connection)
        except (ClientError, OSError) as error:
            remedy = f"Put that right, and run `{format_connect_command(connection)}`."
            yield Result(name, "fault", str(error), remedy)
