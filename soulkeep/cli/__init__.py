"""The `soulkeep` command. Subcommands import Django only when they run, so that the rest start fast."""

import click

from soulkeep import __version__
from soulkeep.cli import accounts, backups, bridge, doctor, exports, imports, server, souls, tools


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="soulkeep")
def main() -> None:
    """A self-hosted home for an AI agent's identity and memory."""


for command in (
    *(server.serve, server.worker, souls.init, imports.import_soul, exports.export),
    *(accounts.token, accounts.reset_password, doctor.doctor, backups.backup, backups.restore),
    *(tools.connect, tools.disconnect, tools.sync, tools.hook, bridge.mcp),
):
    main.add_command(command)
