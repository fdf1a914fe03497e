"""Write and parse a vault's monthly pages of memories. Each memory is a heading, a quotation and fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from identity import limits
from identity.errors import Invalid, Refusal
from memory.memories import memories
from memory.models import Link, Memory
from transfer.importers.plans import Note, make_printable

_HEADING = re.compile(r"## Memory (\d{1,9})\s*")
_FIELD = re.compile(r"- (date|source|origin|added|archived|pinned|importance|link):(.*)")


def _parse_datetime(value: str) -> datetime:
    parsed = datetime.fromisoformat(value)
    if not 1 < parsed.year < 9999:
        raise ValueError(value)
    return parsed


def _parse_fraction(value: str) -> float:
    if not 0 <= float(value) <= 1:
        raise ValueError(value)
    return float(value)


# Maps each label to the model's field and the function that parses the value.
_STATE: dict[str, tuple[str, Callable[[str], Any]]] = {
    "origin": ("origin", lambda value: Memory.Origin(value).value),
    "added": ("created_at", _parse_datetime),
    "archived": ("archived_at", _parse_datetime),
    "pinned": ("pinned", lambda value: value.lower() in ("yes", "true")),
    "importance": ("importance", _parse_fraction),
}


def write(notes: Iterable[Note]) -> dict[str, str]:
    """Return the pages by file name. A page for each memory could exceed an import's limit on files."""
    pages = defaultdict(list)
    for note in notes:
        month = note.occurred_at.astimezone(UTC).isoformat()[:7] if note.occurred_at else "Undated"
        pages[f"{month}.md"].append(_format_entry(note))
    return {name: "\n".join(entries) for name, entries in pages.items()}


def _format_entry(note: Note) -> str:
    fields = [
        ("date", note.occurred_at),
        ("source", note.source),
        *((label, note.state[name]) for label, (name, _) in _STATE.items()),
        *(("link", f"{kind} {number}") for kind, number in note.links),
    ]
    listed = "".join(
        f"- {label}: {_format_value(value)}\n" for label, value in fields if value or label == "importance"
    )
    # The text is quoted so that none of its lines can be read as a heading or a field.
    quoted = "".join(f"> {line}\n" for line in note.text.split("\n"))
    return f"## Memory {note.number}\n\n{quoted}\n{listed}"


def _format_value(value: object) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return "yes" if value is True else str(value)


def parse(path: str, page: str) -> tuple[list[Note], str]:
    """Return a page's memories, and the text that belongs to no memory."""
    if page.count("\n") == page.count("\r\n"):
        page = page.replace("\r\n", "\n") if "\n" in page else page.replace("\r", "\n")
    entries: list[tuple[Note, list[str]]] = []
    other: list[str] = []
    current: tuple[Note, list[str]] | None = None
    for number, line in enumerate(page.split("\n"), start=1):
        if heading := _HEADING.fullmatch(line):
            current = (Note("", number=int(heading[1])), [])
            entries.append(current)
        elif current and line.startswith(">"):
            current[1].append(re.sub("^>[ \xa0]?", "", line))
        elif current and (field := _FIELD.match(line)):
            try:
                _set_field(current[0], field[1], field[2].strip())
            except (ValueError, Refusal) as error:
                raise Invalid(
                    f"{make_printable(path)}, line {number}: "
                    f"{field[2].strip()[:80]!r} is not a valid {field[1]}. "
                    "Correct the line, or remove it. Dates are written YYYY-MM-DD."
                ) from error
        else:
            other.append(line)
            current = None if line.startswith("#") else current
    for note, lines in entries:
        what = f"{make_printable(path)}: memory {note.number}"
        note.text = limits.validate_text("\n".join(lines), what, memories.MAX_TEXT_BYTES, required=False)
    return [note for note, _ in entries if note.text.strip()], "\n".join(other)


def _set_field(note: Note, label: str, value: str) -> None:
    if not value:
        return
    if label == "date":
        note.occurred_at = _parse_datetime(value)
    elif label == "source":
        note.source = limits.validate_line(value, "A source", Memory.SOURCE_CHARS)
    elif label == "link":
        kind, number = value.split()
        note.links.append((Link.Kind(kind).value, int(number)))
    else:
        name, read = _STATE[label]
        note.state[name] = read(value)
