"""The `soulkeep` command. Subcommands import Django only when they run, so that the rest start fast."""

import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from soulkeep import __version__
from soulkeep.cli import (
    accounts,
    backups,
    bridge,
    connections,
    database,
    doctor,
    exports,
    imports,
    server,
    souls,
    status,
)
from transfer.platforms import system

EMBEDDER_WAIT_SECONDS = 30
NEEDS_POSIX = (
    "The server, and the commands that open its database, do not run on Windows. Run them in WSL or Docker, "
    "and connect from here with `soulkeep connect PLATFORM --url URL`."
)


class Group(click.Group):
    """The root command group, which prepares the streams before a command and exits cleanly after it."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        _use_utf8()
        if system.IS_WINDOWS:
            # Otherwise a git.exe in the current folder, which may be a stranger's project, would be run.
            os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        code = 1
        try:
            return super().main(*args, **kwargs)
        except SystemExit as ending:
            code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
            raise
        finally:
            _wait_for_embedder(code)


def _use_utf8() -> None:
    """Switch the standard streams to UTF-8. A pipe on Windows otherwise cannot carry most characters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _refuse_on_windows(as_json: bool = False, **_: object) -> None:
    with database.command_errors(as_json):
        raise click.ClickException(NEEDS_POSIX)


def _wait_for_embedder(code: int) -> None:
    """Wait for the embedder to load: Python's shutdown aborts if a thread is in native code."""
    # Not imported, so that a command that never used the embedder does not load Django and numpy.
    embedder = sys.modules.get("inference.embeddings.embedder")
    with suppress(KeyboardInterrupt):
        if embedder is None or embedder.wait_for_loading(EMBEDDER_WAIT_SECONDS):
            return
    # A download may never end. The command's work is done, so exit without Python's shutdown.
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="soulkeep")
def main() -> None:
    """A self-hosted home for an AI agent's identity and memory."""


for command in (
    *(server.serve, server.worker, souls.init, imports.import_soul, exports.export),
    *(accounts.token, accounts.reset_password, doctor.doctor, backups.backup, backups.restore),
):
    if system.IS_WINDOWS:
        command.callback = _refuse_on_windows
    main.add_command(command)

for command in (
    connections.connect,
    connections.disconnect,
    connections.sync,
    status.status,
    connections.hook,
    bridge.mcp,
):
    main.add_command(command)
