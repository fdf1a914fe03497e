"""The `export` command."""

import sys
from pathlib import Path

import click

from soulkeep.cli import database
from soulkeep.cli.connections import client_errors
from transfer import platforms


@click.command()
@click.argument("slug", metavar="SOUL")
@click.option("--platform", required=True, type=click.Choice([*platforms.SLUGS, "vault"]))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--force", is_flag=True, help="Replace files that an earlier export did not leave as they are.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@database.json_option
def export(slug: str, platform: str, out: Path, force: bool, yes: bool, as_json: bool) -> None:
    """Write a soul as the files that a platform reads. What does not fit becomes a pointer, with a warning.

    It first lists what it leaves out. Private text goes only into files that git ignores.

    \b
    soulkeep export juno --platform openclaw --out ~/.openclaw/workspace
    """
    with database.as_owner_of(slug, as_json) as (actor, soul), client_errors():
        from soulkeep.client import export_folder
        from transfer import exports

        tracked = export_folder.list_exposed(out, exports.list_loaded_files(platform))
        exported = exports.export(actor, soul, platform, tracked, place=f"{out.resolve()}/")
    if exported.left_out and not as_json:
        click.echo("\n".join(exported.left_out), err=True)
        if not yes and sys.stdin.isatty():
            click.confirm("Go ahead?", default=True, abort=True)
    with database.command_errors(as_json), client_errors():
        export_folder.write(
            out, exported.files, private=exported.private, rules=exported.ignore_rules, force=force
        )
    for warning in exported.warnings:
        if as_json or warning not in exported.left_out:
            click.echo(f"Warning: {warning}", err=True)
    summary = {
        "soul": soul.slug,
        "files": sorted(exported.files),
        "warnings": exported.warnings,
        "left_out": exported.left_out,
    }
    database.print_result(as_json, summary, f"Wrote {len(exported.files)} files to {out}.")
