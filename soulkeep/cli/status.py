"""The `status` command. It runs on the agent's machine, and never imports Django."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

import click

from soulkeep.cli import database
from soulkeep.cli.doctor import make_printable
from transfer import platforms

if TYPE_CHECKING:
    from soulkeep.client.status import Finding


@click.command()
@database.json_option
def status(as_json: bool) -> None:
    """Check each connection from end to end, and say how to fix what is wrong. It changes nothing.

    It exits with 1 if it finds a fault.
    """
    from soulkeep.client.status import check_all

    findings = check_all()
    faults = sum(finding.failed for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not faults, "findings": [asdict(finding) for finding in findings]}))
    else:
        show(findings)
        click.echo(f"\n{faults or 'No'} fault{'' if faults == 1 else 's'}.")
    raise SystemExit(int(faults > 0))


def show(findings: Sequence["Finding"]) -> None:
    blocks = [
        "\n".join(map(make_printable, _format_connection(heading, list(its_findings))))
        for heading, its_findings in groupby(findings, _format_heading)
    ]
    click.echo("\n\n".join(blocks))


def _format_heading(finding: "Finding") -> str:
    if not finding.platform:
        return finding.folder
    return f"{platforms.get(finding.platform).title} in {finding.folder}, as {finding.soul}"


def _format_connection(heading: str, findings: list["Finding"]) -> Iterator[str]:
    yield f"{heading}:"
    for finding in findings:
        yield f"  {finding.status:<8} {finding.check:<10} {finding.message}"
        if finding.remedy:
            yield f"{'':<22}{'' if finding.status == 'note' else 'Fix: '}{finding.remedy}"
