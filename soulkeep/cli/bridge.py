"""The `mcp` command, which serves the MCP bridge on standard input and output."""

import os
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from soulkeep.cli.database import DEFAULT_URL

if TYPE_CHECKING:
    from soulkeep.client.bridge import Bridge


@click.command()
@click.option(
    "--connection",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of a connection, as `soulkeep connect` sets it.",
)
def mcp(folder: Path | None) -> None:
    """Serve the soul's MCP tools on standard input and output.

    The server and token are those of --connection, else SOULKEEP_URL and SOULKEEP_TOKEN, else those of the
    connection that applies in this folder.
    """
    from soulkeep.client.http import ClientError, Unreachable
    from soulkeep.client.stdio import StdioServer

    try:
        bridge = _create_bridge(folder)
        server = StdioServer(bridge, sys.stdout.buffer)
        server.start()
    except Unreachable as error:
        click.echo(error, err=True)
    except ClientError as error:
        raise click.ClickException(str(error)) from error
    threading.Thread(target=bridge.keep_flushing, name="outbox", daemon=True).start()
    server.serve(sys.stdin.buffer)


def _create_bridge(folder: Path | None) -> "Bridge":
    from soulkeep.client import connections
    from soulkeep.client.bridge import Bridge
    from soulkeep.client.http import ClientError, Server

    if not folder and (token := os.getenv("SOULKEEP_TOKEN", "").strip()):
        return Bridge(Server(os.getenv("SOULKEEP_URL") or DEFAULT_URL, token))
    found = (
        [connections.Connection.load(folder)] if folder else connections.list_applying(Path.cwd().resolve())
    )
    if not found:
        raise ClientError(
            "No soul is connected here. Run `soulkeep connect`, or set SOULKEEP_URL and SOULKEEP_TOKEN."
        )
    return Bridge(found[0].server, found[0])
