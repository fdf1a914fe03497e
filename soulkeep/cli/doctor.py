import unicodedata
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from soulkeep.cli import database

if TYPE_CHECKING:
    from identity.models import Soul


@click.command()
@click.argument("slug", metavar="[SOUL]", required=False)
@database.json_option
def doctor(slug: str | None, as_json: bool) -> None:
    """Say what is out of place in a soul, or in every soul, and how to fix it. It changes nothing.

    \b
    soulkeep doctor juno
    """
    with database.opened(as_json):
        examined = [_examined(soul) for soul in _souls(slug)]
    lines = [_harmless(line) for soul in examined for line in _lines(soul)]
    text = "\n".join(lines).strip() or "There is no soul yet. Create one with `soulkeep init`."
    database.report(as_json, {"souls": examined}, text)


def _souls(slug: str | None) -> list["Soul"]:
    from identity import scope, souls
    from identity.models import Soul

    if slug is not None:
        return [souls.by_slug(slug)]
    with scope.all_owners():
        return list(Soul.objects.filter(archived_at=None).select_related("owner").order_by("slug"))


def _examined(soul: "Soul") -> dict[str, Any]:
    from identity import scope
    from identity.actors import Actor
    from serving import health

    with scope.owner(soul.owner_id):
        found = health.examine(Actor(soul.owner), soul)
    rows = [asdict(finding) | {"memory": finding.memory and str(finding.memory)} for finding in found]
    return {"soul": soul.slug, "total": health.total(found), "findings": rows}


def _lines(soul: dict[str, Any]) -> Iterator[str]:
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


def _harmless(line: str) -> str:
    """Without the characters that a terminal would obey: controls, and overrides of the direction."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp") else c for c in line)
