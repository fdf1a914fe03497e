"""The `connect`, `disconnect`, `sync` and `hook` commands.

They run on the agent's machine and never import Django. Other imports are deferred, so that hooks start fast.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

import click

from soulkeep.cli.database import DEFAULT_URL
from transfer import platforms

if TYPE_CHECKING:
    from soulkeep.client.connections import Connection
    from soulkeep.client.workspace import SyncReport

SWITCHES = {
    "prompt_hook": "capture (each prompt that you type, and its reply, is stored)",
    "send_transcript": "transcripts (what you typed is stored when a session ends)",
    "unattended_writes": "writes by runs with no person",
}

platform_argument = click.argument("platform", type=click.Choice(platforms.SLUGS))
user_option = click.option(
    "--user", "for_user", is_flag=True, help="For every project, not only this folder."
)


@contextmanager
def client_errors() -> Iterator[None]:
    """Turn client and file errors into the command's error message."""
    from soulkeep.client.http import ClientError

    try:
        yield
    except ClientError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror}.") from error


def _get_connection(slug: str, for_user: bool) -> "Connection":
    from soulkeep.client.connections import Connection

    platform = platforms.get(slug)
    if not for_user and (root := platform.find_project_root(Path.cwd())):
        return Connection.load_or_build(slug, root.resolve(), "project")
    if root := platform.get_user_root():
        return Connection.load_or_build(slug, root.resolve(), "user")
    raise click.ClickException(
        f"{platform.title} has no file for every project. Connect each one, without --user."
    )


@contextmanager
def _managed_token(
    connection: "Connection", before: "Connection", soul: str | None, url: str | None
) -> Iterator[None]:
    """Create a token if a soul is named. On exit, revoke any created token that is no longer in use."""
    from soulkeep.client import connections, tokens

    making = bool(soul) and not (soul == connection.soul and tokens.is_accepted(connection))
    if soul and making:
        tokens.create(connection, soul, url)
    elif connection.token != before.token:
        connection.token_origin = {}
    try:
        yield
    finally:
        saved = connection.folder / connections.FILE
        in_use = connections.Connection.load(connection.folder).token if saved.exists() else ""
        if making and connection.token != in_use:
            tokens.release(connection)
        if before.token not in ("", in_use):
            click.echo(tokens.release(before))


def _ask_about_capture(*, can_ask: bool) -> bool:
    if can_ask:
        click.echo("Capture stores each prompt that you type, and its reply, on your Soulkeep server.")
        return click.confirm("Turn it on, so that the agent remembers what you say?", default=True)
    click.echo(
        "Capture is off, since nobody was asked: the agent remembers only what it saves with a tool. "
        "Add --prompt-hook to store each prompt that you type, and its reply."
    )
    return False


def _list_switches(before: "Connection", after: "Connection") -> list[str]:
    """List the changes to the connection's own options, which none of the platform's files shows."""
    return [
        f"turn {'on ' if getattr(after, name) else 'off'} {meaning}"
        for name, meaning in SWITCHES.items()
        if getattr(before, name) != getattr(after, name)
    ]


def _print_report(report: "SyncReport") -> None:
    for message in report.messages:
        click.echo(message)
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)


@click.command()
@platform_argument
@user_option
@click.option("--soul", metavar="SOUL", help="A soul on this machine's server. A token is made for it.")
@click.option("--url", envvar="SOULKEEP_URL", help="The server's address.")
@click.option("--token", envvar="SOULKEEP_TOKEN", help="The soul's token. With --url alone, it is asked for.")
@click.option(
    "--send-transcript/--no-send-transcript", default=None, help="Send what you typed, to learn facts from."
)
@click.option(
    "--prompt-hook/--no-prompt-hook",
    default=None,
    help="Capture: store each prompt that you type and its reply, and add the right memories.",
)
@click.option(
    "--unattended-writes/--no-unattended-writes",
    default=None,
    help="Let a run with no person, such as `claude -p`, write as well as read.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def connect(
    platform: str,
    for_user: bool,
    soul: str | None,
    url: str | None,
    token: str | None,
    send_transcript: bool | None,
    prompt_hook: bool | None,
    unattended_writes: bool | None,
    dry_run: bool,
    yes: bool,
) -> None:
    """Make a tool wake up as a soul: write its files, hooks and MCP settings. Safe to repeat.

    \b
    soulkeep connect claude-code --soul juno
    soulkeep connect codex --user --url https://soulkeep.example.org
    """
    from soulkeep.cli.status import show
    from soulkeep.client import setup, status

    with client_errors():
        connection = _get_connection(platform, for_user)
    with client_errors(), connection.locked():
        if send_transcript and not connection.platform.has_transcripts:
            raise click.UsageError(
                f"{connection.platform.title} has no transcript that can be read reliably."
            )
        if prompt_hook and not connection.platform.has_prompt_hook:
            raise click.UsageError(
                f"{connection.platform.title} has no command hook that can add to a prompt. "
                "Its agent can call the start_turn tool, or POST sessions/{id}/turns."
            )
        if unattended_writes is not None and not connection.platform.limits_unattended_runs:
            raise click.UsageError(
                f"{connection.platform.title} does not tell Soulkeep's tools whether a person is there, "
                "so they can always write. A read-only token prevents that."
            )
        if not (soul or token or connection.token or url):
            raise click.UsageError("Name a soul on this machine with --soul, or give --url and --token.")
        before = copy(connection)
        # Reuse the saved token only for the server that it was given for.
        known = connection.token if url in (None, connection.url) else ""
        connection.url = url or connection.url or DEFAULT_URL
        connection.token = token or known or ("" if soul else click.prompt("Token", hide_input=True).strip())
        if send_transcript is not None:
            connection.send_transcript = send_transcript
        if unattended_writes is not None:
            connection.unattended_writes = unattended_writes
        if prompt_hook is not None:
            connection.prompt_hook = prompt_hook
        elif connection.platform.has_prompt_hook and not before.token:
            connection.prompt_hook = _ask_about_capture(can_ask=sys.stdin.isatty() and not yes)

        with _managed_token(connection, before, soul, url):
            plan = setup.build_plan(connection)
            plan.steps += _list_switches(before, connection)
            click.echo(f"In {connection.root}, for {connection.platform.title}, as {connection.soul}:")
            click.echo("\n".join(f"  {step}" for step in plan.steps or ["nothing to change"]))
            if dry_run:
                return
            if plan.steps and not yes and sys.stdin.isatty():
                click.confirm("Go ahead?", default=True, abort=True)
            _print_report(setup.connect(connection, plan))
    click.echo("Connected." + "".join(f"\n- {line}" for line in plan.advice) + "\n")
    with client_errors():
        show(status.check(connection))
        _offer_history(connection, is_new=not before.token, can_ask=sys.stdin.isatty() and not yes)


def _offer_history(connection: "Connection", *, is_new: bool, can_ask: bool) -> None:
    from soulkeep.client import past_conversations

    if not (can_ask or is_new) or not past_conversations.exist(connection):
        return
    where = " in this project" if connection.mode == "project" else ""
    found = f"\n{connection.platform.title} has past conversations{where}."
    if not can_ask:
        click.echo(f"{found} To import them, run this command again at a terminal, without --yes.")
        return
    click.echo(f"{found} An import stores your prompts and the replies on your Soulkeep server.")
    if not click.confirm(f"Import them into {connection.soul}?", default=is_new and connection.prompt_hook):
        return
    click.echo("Reading them…")
    file, skipped = past_conversations.save(connection)
    for each in skipped:
        click.echo(f"Warning: {each.name}: {each.reason}", err=True)
    if connection.token_origin:
        past_conversations.import_here(connection, file)
    else:
        click.echo(
            f"Only you can import, and not an agent's token. Upload this file at "
            f"{connection.url.rstrip('/')}/import/{connection.soul}/, and then delete it:\n{file}"
        )


@click.command()
@platform_argument
@user_option
def disconnect(platform: str, for_user: bool) -> None:
    """Undo `connect`, and revoke the token if `connect` made it.

    Local edits are sent or kept first, and others' changes to the same files stay.
    """
    from soulkeep.client import setup, tokens

    with client_errors():
        connection = _get_connection(platform, for_user)
        if not connection.token:
            raise click.ClickException(f"{connection.platform.title} is not connected in {connection.root}.")
        with connection.locked():
            messages = setup.disconnect(connection)
        click.echo("\n".join([*messages, f"Disconnected. {tokens.release(connection)}"]))


@click.command()
def sync() -> None:
    """Send local edits to the server, and bring the files of this folder's connections up to date."""
    from soulkeep.client import connections

    with client_errors():
        found = connections.list_applying(Path.cwd().resolve())
    if not found:
        raise click.ClickException("Nothing is connected here. Run `soulkeep connect PLATFORM` first.")
    results = [_sync_one(connection) for connection in found]
    if not all(results):
        sys.exit(1)


def _sync_one(connection: "Connection") -> bool:
    """Sync one connection, print the outcome, and return whether the sync succeeded."""
    from soulkeep.client import outbox
    from soulkeep.client.workspace import Workspace

    name = f"{connection.platform.title} in {connection.root}"
    try:
        with client_errors(), connection.locked():
            refused = outbox.flush(connection, 120)
            report = Workspace(connection).sync()
    except click.ClickException as error:
        click.echo(f"Error: {name}: {error.message}", err=True)
        return False
    report.messages += refused
    _print_report(report)
    click.echo(f"{name}: updated {', '.join(report.changed)}." if report.changed else f"{name}: up to date.")
    return True


@click.command()
@click.argument("event", type=click.Choice(["start", "prompt", "stop", "end"]))
@click.option("--connection", "folder", required=True, type=Path, help="The connection's folder.")
def hook(event: str, folder: Path) -> None:
    """What a platform's hooks run. It reads the platform's JSON on standard input."""
    from soulkeep.client import hooks
    from soulkeep.client.connections import Connection

    try:
        given = json.loads(sys.stdin.buffer.read())
    except ValueError:
        given = {}
    try:
        with client_errors():
            output = hooks.run(Connection.load(folder), event, given if isinstance(given, dict) else {})
    except click.ClickException as error:
        if event != "prompt":
            raise
        # A failed hook must not block the prompt, which goes ahead without memories.
        return error.show()
    sys.stdout.buffer.write(output.encode(errors="replace"))
    return None
