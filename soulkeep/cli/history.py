"""The part of the `import` command for past conversations."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from soulkeep.cli import database

if TYPE_CHECKING:
    from identity.actors import Actor
    from identity.models import Soul
    from memory.models import HistoryImport
    from transfer.history.conversations import Conversation
    from transfer.history.staging import Entry, Listing

_VERBS = {"reading": "Reading", "running": "Importing", "undoing": "Removing"}


class _Progress:
    """Prints progress on stderr: in place at a terminal, and otherwise a line for each tenth."""

    def __init__(self) -> None:
        self._in_place = sys.stderr.isatty()
        self._shown = ""

    def __call__(self, row: "HistoryImport") -> None:
        line = f"{_VERBS[row.state]}: {row.percent if self._in_place else row.percent // 10 * 10}%"
        if line != self._shown:
            click.echo(f"\r{line:<16}" if self._in_place else line, err=True, nl=not self._in_place)
            self._shown = line

    def clear(self) -> None:
        if self._in_place and self._shown:
            click.echo(f"\r{'':<16}\r", err=True, nl=False)
        self._shown = ""


def import_history(
    actor: "Actor",
    soul: "Soul",
    path: Path,
    *,
    leave_out: Sequence[str],
    include: Sequence[str],
    use_model: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    from identity.errors import Invalid
    from transfer.history import history_imports, staging

    progress = _Progress()
    earlier = [] if dry_run else history_imports.finish_earlier(actor, soul, progress)
    progress.clear()
    for each in earlier:
        click.echo(f"An unfinished import came first: {_format_import(each)}", err=True)
    with history_imports.previewing(actor, soul, path, _name_project, progress) as row:
        progress.clear()
        listing = staging.load_listing(row)
        if not (listing.entries or listing.known):
            raise Invalid("\n".join([f"No conversation could be read in {path}.", *_format_skipped(listing)]))
        history_imports.choose(actor, row, _find_keys(listing, leave_out), _find_keys(listing, include))
        left_out = set(row.left_out)
        is_started = not dry_run and any(entry.key not in left_out for entry in listing.entries)
        if is_started:
            history_imports.start(actor, row, uses_model=use_model, report=progress)
            progress.clear()
    _print_outcome(row, listing, is_started=is_started, dry_run=dry_run, as_json=as_json)


def _name_project(conversation: "Conversation") -> str:
    from transfer.history import staging

    return _name_folder(conversation.project) or staging.get_project_as_written(conversation)


@cache
def _name_folder(folder: str) -> str:
    """Name a folder of this machine as the hooks do, so that its old and new sessions are one project."""
    from soulkeep.client import projects

    return projects.get_name(Path(folder)) if Path(folder).is_absolute() and os.path.isdir(folder) else ""  # noqa: PTH112


def _find_keys(listing: "Listing", names: Collection[str]) -> set[str]:
    from identity.errors import Invalid

    keys = set()
    for name in names:
        found = {
            entry.key
            for entry in listing.entries
            if name and name in (entry.key, entry.key.partition(":")[2], entry.title, entry.project)
        }
        if not found:
            raise Invalid(f"No new conversation has the id, title or project “{name}”. A dry run lists them.")
        keys |= found
    return keys


def _print_outcome(
    row: "HistoryImport", listing: "Listing", *, is_started: bool, dry_run: bool, as_json: bool
) -> None:
    from transfer.history import staging

    left_out_keys = set(row.left_out)
    kept = [entry for entry in listing.entries if entry.key not in left_out_keys]
    left_out = [entry for entry in listing.entries if entry.key in left_out_keys]
    totals = staging.add_up(kept)
    new = _count_added(row) if is_started else {name: asdict(totals)[name] for name in _count_added(row)}
    counts = new | {"known": listing.known, "left_out": len(left_out), "skipped": len(listing.skipped)}
    summary = {
        "soul": row.soul.slug,
        "import": str(row.pk) if is_started else None,
        "sources": listing.sources,
        "counts": counts,
        "first": totals.first and totals.first.isoformat(),
        "last": totals.last and totals.last.isoformat(),
        "imported": list(map(_describe_entry, kept)),
        "left_out": list(map(_describe_entry, left_out)),
        "skipped": [{"from": each.name, "reason": each.reason} for each in listing.skipped],
        **({"masked": row.masked_count} if row.masked_count else {}),
    }
    lines = [f"new       {_format_entry(row, entry)}" for entry in kept if dry_run]
    lines += [f"left out  {_format_entry(row, entry)}" for entry in left_out]
    lines += _format_skipped(listing)
    lines.append(", ".join(f"{name.replace('_', ' ')}: {number:,}" for name, number in counts.items()))
    if totals.first:
        lines.append(f"From {_format_date(row, totals.first)} to {_format_date(row, totals.last)}.")
    if left_out:
        lines.append("To import one that is left out, give --include.")
    if row.masked_count:
        lines.append(f"Masked as keys or passwords: {row.masked_count:,}. See Memory > Masked.")
    if is_started:
        lines.append(f"Done. To remove it again: soulkeep import --into {row.soul.slug} --remove {row.pk}")
    else:
        lines.append("This was a dry run, and nothing was changed." if dry_run else "Nothing here is new.")
    database.print_result(as_json, summary, "\n".join(lines))


def _count_added(row: "HistoryImport") -> dict[str, int]:
    return {"conversations": row.conversation_count, "messages": row.message_count, "facts": row.fact_count}


def _describe_entry(entry: "Entry") -> dict[str, Any]:
    return {
        "id": entry.key,
        "title": entry.title,
        "project": entry.project,
        "date": entry.started_at and entry.started_at.isoformat(),
        "messages": entry.message_count,
    }


def _format_date(row: "HistoryImport", moment: datetime | None) -> str:
    return moment.astimezone(row.soul.owner.zone).date().isoformat() if moment else "no date"


def _format_entry(row: "HistoryImport", entry: "Entry") -> str:
    from transfer.importers.plans import make_printable

    size = f"messages: {entry.message_count:,}" if entry.message_count else "a fact"
    about = ", ".join(filter(None, [size, entry.project]))
    return make_printable(f"{_format_date(row, entry.started_at)}  {entry.key}  {entry.title} ({about})")


def _format_skipped(listing: "Listing") -> Iterator[str]:
    from transfer.importers.plans import make_printable

    return (make_printable(f"skipped   {each.name}: {each.reason}") for each in listing.skipped)


def list_imports(soul: str, remove: int | None, as_json: bool) -> None:
    """List a soul's imports of past conversations, after removing the one with the id `remove`."""
    with database.as_owner_of(soul, as_json) as (actor, found):
        from transfer.history import history_imports

        if remove:
            progress = _Progress()
            history_imports.remove(actor, history_imports.get(actor, found, remove), progress)
            progress.clear()
        rows = list(history_imports.list_imports(actor, found))
        lines = [f"Import {remove} is removed."] if remove else list(map(_format_import, rows))
    described = [
        {
            "id": str(row.pk),
            "created_at": row.created_at.isoformat(),
            "sources": row.sources,
            "state": row.state,
            "error": row.error,
            "counts": _count_added(row),
        }
        for row in rows
    ]
    database.print_result(as_json, {"imports": described}, "\n".join(lines) or "There are no imports.")


def _format_import(row: "HistoryImport") -> str:
    counts = ", ".join(f"{name}: {number:,}" for name, number in _count_added(row).items())
    parts = [str(row.pk), _format_date(row, row.created_at), row.sources, row.get_state_display(), counts]
    return "  ".join(filter(None, [*parts, row.error]))
