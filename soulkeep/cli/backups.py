"""The `backup` and `restore` commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from soulkeep.cli import database

if TYPE_CHECKING:
    from soulkeep.backups.archive_format import Manifest

COUNTED_TABLES = {
    "users": "identity_user",
    "souls": "identity_soul",
    "revisions": "identity_revision",
    "proposals": "identity_proposal",
    "memories": "memory_memory",
}


@click.command()
@click.argument("file", required=False, default=".", type=click.Path(path_type=Path, readable=False))
@click.option("--overwrite", is_flag=True, help="Replace the backup that is at FILE.")
@database.json_option
def backup(file: Path, overwrite: bool, as_json: bool) -> None:
    """Save the whole installation in one file, even while it serves.

    If FILE is a folder, or is left out for the current one, the backup goes there under a dated name.

    \b
    soulkeep backup
    soulkeep backup /mnt/safe/soulkeep.zip --overwrite
    """
    with database.command_errors(as_json):
        database.open_without_migrating()
        from soulkeep.backups import saving

        path = (saving.choose_path(file, "soulkeep") if os.path.isdir(file) else file).absolute()  # noqa: PTH112
        manifest = saving.save(path, overwrite=overwrite)
    database.print_result(
        as_json, _build_summary(path, manifest), f"Saved {path} ({_format_counts(manifest)})."
    )


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--overwrite", is_flag=True, help="Replace all that is here, after making a backup of it.")
@click.option("--check", "only_check", is_flag=True, help="Check the file, and change nothing.")
@database.json_option
def restore(file: Path, overwrite: bool, only_check: bool, as_json: bool) -> None:
    """Load a backup from this release or an earlier one, and from either database.

    \b
    soulkeep restore soulkeep.zip --check
    soulkeep restore soulkeep.zip --overwrite
    """
    path = file.absolute()
    with database.command_errors(as_json):
        database.load_django()
        from soulkeep import checks
        from soulkeep.backups import erasure_cleanup, restoring

        result = restoring.RestoreResult()
        with restoring.open_checked(path) as checked:
            if not only_check:
                database.require_passed(checks.open_database())
                result = restoring.restore(checked, overwrite=overwrite)
                database.fill_time_zones()
        if not only_check:
            result.warnings += [
                f"The backup {name} could not be rewritten, and may still hold what was erased."
                for name in erasure_cleanup.rewrite_backups()
            ]
    manifest, replaced, warnings = checked.manifest, result.replaced, checked.warnings + result.warnings
    lines = [
        f"{'Checked' if only_check else 'Restored'} {path}, of {manifest.created_at:%Y-%m-%d %H:%M %Z}"
        f" ({_format_counts(manifest)}).",
        *(["It is whole, and this release can restore it."] if only_check else []),
        *([f"What it replaced is in {replaced}."] if replaced else []),
        *result.carried_over,
        *(f"Note: {warning}" for warning in warnings),
    ]
    outcome = {
        "restored": not only_check,
        "replaced": replaced and str(replaced),
        "carried_over": result.carried_over,
        "warnings": warnings,
    }
    database.print_result(as_json, _build_summary(path, manifest) | outcome, "\n".join(lines))


def _build_summary(path: Path, manifest: "Manifest") -> dict[str, Any]:
    return {
        "file": str(path),
        "format": manifest.format,
        "release": manifest.release,
        "created_at": manifest.created_at.isoformat(),
        "counts": {name: manifest.count(table) for name, table in COUNTED_TABLES.items()},
        "rows": sum(entry.rows for entry in manifest.tables.values()),
    }


def _format_counts(manifest: "Manifest") -> str:
    return ", ".join(f"{name}: {manifest.count(table):,}" for name, table in COUNTED_TABLES.items())
