from pathlib import Path

import click

from serving import platforms
from soulkeep.cli import database
from soulkeep.cli.tools import plain_errors


@click.command()
@click.argument("slug", metavar="SOUL")
@click.option("--platform", required=True, type=click.Choice([*platforms.SLUGS, "vault"]))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--force", is_flag=True, help="Replace files that an earlier export did not leave as they are.")
@database.json_option
def export(slug: str, platform: str, out: Path, force: bool, as_json: bool) -> None:
    """Write a soul as the files that a platform reads. What does not fit becomes a pointer, with a warning.

    \b
    soulkeep export juno --platform openclaw --out ~/.openclaw/workspace
    """
    with database.as_owner_of(slug, as_json) as (actor, soul), plain_errors():
        from serving import exports
        from soulkeep.client import folders

        exported = exports.export(actor, soul, platform)
        folders.write(out, exported.files, force=force)
    for warning in exported.warnings:
        click.echo(f"Warning: {warning}", err=True)
    summary = {"soul": soul.slug, "files": sorted(exported.files), "warnings": exported.warnings}
    database.report(as_json, summary, f"Wrote {len(exported.files)} files to {out}.")
