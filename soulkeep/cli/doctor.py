"""The `doctor` command."""

import unicodedata
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from soulkeep.cli import database

if TYPE_CHECKING:
    from identity.models import Soul
    from soulkeep.checks import Result


@click.command()
@click.argument("slug", metavar="[SOUL]", required=False)
@click.option("--repair", is_flag=True, help="First put PostgreSQL's row-level security back in place.")
@database.json_option
def doctor(slug: str | None, repair: bool, as_json: bool) -> None:
    """Check the installation, and the health of one soul or of all. Each finding comes with its fix.

    It exits with 1 if the server would refuse to start.

    \b
    soulkeep doctor juno
    """
    with database.command_errors(as_json):
        database.load_django()
        from soulkeep import checks

        if repair:
            database.require_passed(checks.repair())
        results = checks.run(wait_for_embedder=True)
        failed = any(result.failed for result in results)
        examined = [] if failed else [_examine_soul(soul) for soul in _list_souls(slug)]
    lines = [line for result in results for line in _format_check(result)]
    if not failed:
        lines += ["", *(line for soul in examined for line in _format_findings(soul))]
        lines += [] if examined else ["There is no soul yet. Create one with `soulkeep init`."]
    data = {"checks": [asdict(result) for result in results], "souls": examined}
    database.print_result(as_json, data, "\n".join(map(make_printable, lines)).strip())
    raise SystemExit(int(failed))


def _format_check(result: "Result") -> Iterator[str]:
    yield f"{result.status:<8} {result.check:<12} {result.message}"
    if result.remedy:
        yield f"{'':<22}Fix: {result.remedy}"


def _list_souls(slug: str | None) -> list["Soul"]:
    from identity import scope
    from identity.models import Soul
    from identity.souls import souls

    if slug is not None:
        return [souls.get_by_slug(slug)]
    with scope.all_owners():
        return list(Soul.objects.filter(archived_at=None).select_related("owner").order_by("slug"))


def _examine_soul(soul: "Soul") -> dict[str, Any]:
    from identity import scope
    from identity.actors import Actor
    from serving import health

    with scope.owner(soul.owner_id):
        found = health.examine(Actor(soul.owner), soul)
    rows = [asdict(finding) | {"memory": finding.memory and str(finding.memory)} for finding in found]
    return {"soul": soul.slug, "total": health.count_findings(found), "findings": rows}


def _format_findings(soul: dict[str, Any]) -> Iterator[str]:
    total = soul["total"]
    yield f"{soul['soul']}: {f'{total:,}' if total else 'no'} finding{'' if total == 1 else 's'}"
    for finding in soul["findings"]:
        place = f"memory {finding['memory']}" if finding["memory"] else finding["path"] or "files"
        line = f":{finding['line']}" if finding["path"] and finding["line"] else ""
        yield f"  {place}{line}  [{finding['code']}]"
        if finding["excerpt"]:
            yield f"    > {finding['excerpt']}"
        yield f"    {finding['message']}"
        yield f"    Fix: {finding['fix']}"
        if finding["more"]:
            yield f"  and {finding['more']:,} more  [{finding['code']}]"
    yield ""


def make_printable(line: str) -> str:
    """Replace the characters that a terminal would interpret: controls and text direction overrides."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp") else c for c in line)
