"""Check for two connections that load a soul into the same tool in the same folder."""

from collections.abc import Iterator
from pathlib import Path

from soulkeep.client.connections import Connection
from soulkeep.client.status.findings import Result, format_connect_command
from transfer.platforms.claude_code import EXCLUDES

# These tools load a project's AGENTS.md, whichever tool's connection wrote it.
READ_AGENTS_FILE = ("codex", "cursor")


def applies_in(connection: Connection, folder: Path) -> bool:
    if connection.mode == "project":
        return connection.reaches(folder)
    # A connection in another profile of the tool is not loaded beside this one.
    profile = connection.platform.get_user_root()
    return profile is not None and profile.resolve() == connection.root


def check_duplicates(connection: Connection, known: list[Connection]) -> Iterator[Result]:
    here, title = Path.cwd().resolve(), connection.platform.title
    folder = here if applies_in(connection, here) else connection.root
    others = [
        other
        for other in known
        if other.folder != connection.folder
        and applies_in(connection, folder)
        and applies_in(other, folder)
        and _is_loaded_by(other, connection)
    ]
    for other in others:
        source = f"the connection for {other.platform.title} in {other.root}"
        same = other.soul == connection.soul
        souls = f"{connection.soul} twice" if same else f"two souls, {connection.soul} and {other.soul},"
        first, second = (format_connect_command(each, "disconnect") for each in (connection, other))
        yield Result(
            "doubles",
            "warning" if same else "fault",
            f"{title} gets {souls} in {folder}: also from {source}.",
            f"Keep this connection with `{second}`, or the other with `{first}`.",
        )
    if not others:
        yield Result("doubles", "ok", f"No other connection reaches {title} here.")


def _is_loaded_by(other: Connection, connection: Connection) -> bool:
    """Return whether the tool of `connection` loads what `other` wrote, in a folder where both apply."""
    if other.slug == connection.slug:
        # An agent that joins chats runs in one workspace, and loads nothing from any other.
        if connection.platform.has_groups:
            return False
        nearer, further = sorted((connection, other), key=lambda each: each.mode == "user")
        return (
            nearer.mode == further.mode or connection.platform.loads_both_modes or _excludes_nothing(nearer)
        )
    if other.mode != "project" or "AGENTS.md" not in other.written:
        return False
    if connection.slug == "claude-code":
        return _excludes_nothing(connection) and not (other.root / "CLAUDE.md").exists()
    return connection.slug in READ_AGENTS_FILE


def _excludes_nothing(connection: Connection) -> bool:
    """Return whether this is a Claude Code connection whose settings exclude no other soul's file."""
    return connection.slug == "claude-code" and EXCLUDES not in str(connection.settings)
