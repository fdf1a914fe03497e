"""The search index's attributes of each memory, other than its terms, as one array for each attribute."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.forgetting import marks
from memory.models import Memory
from memory.search import periods
from textlib import terms

Columns = dict[str, NDArray[Any]]

MAX_PERIODS = 3
NO_TIME = datetime.fromtimestamp(0, UTC)
_IDS_PER_QUERY = 1000
# A memory counts as a question if a question mark is within this many characters of its end.
_ENDING_CHARS = 200
_RECENT = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|recently|(?:last|next|this) "
    r"(?:week|weekend|month|year|night|spring|summer|autumn|fall|winter|\w+day))\b"
)
# This layout is stored in index segments. A change to it needs a new `segments.FORMAT`.
_RECORD = np.dtype(
    [
        *((name, "<i8") for name in ("ids", "versions", "messages", "sessions")),
        *((name, "<i8") for name in ("sources", "projects", "subjects")),
        *((name, "?") for name in ("visible", "passages", "assistant", "asks", "recounts")),
        ("times", "<f8"),
        ("chars", "<i4"),
        ("days", "<i4", (MAX_PERIODS, 2)),
    ]
)
BYTES_PER_ROW = _RECORD.itemsize


class Row(NamedTuple):
    """The fields of a `Memory` that the index reads."""

    id: int
    version: int
    text: str
    created_at: datetime
    occurred_at: datetime | None = None
    kind: str = "fact"
    speaker: str = ""
    context: str = ""
    message_id: int | None = None
    session_id: int | None = None
    source: str = ""
    project: str = ""
    hidden: bool = False

    @property
    def words(self) -> tuple[str, str]:
        """The text and the context for keyword search, without the markers of hidden or erased text."""
        return ("", "") if self.hidden else (marks.strip(self.text), marks.strip(self.context))


def read(ids: Sequence[int]) -> Iterator[list[Row]]:
    """Yield the memories' rows in batches. `ids` must be sorted."""
    for start in range(0, len(ids), _IDS_PER_QUERY):
        batch = Memory.with_hidden.filter(pk__in=ids[start : start + _IDS_PER_QUERY]).order_by("pk")
        yield list(map(Row._make, batch.values_list(*Row._fields)))


@lru_cache(maxsize=1000)
def hash_label(label: str) -> int:
    """Hash a source, project or subject to a number that is the same in every process. "" gives 0."""
    if not label:
        return 0
    return int.from_bytes(hashlib.blake2b(label.encode(), digest_size=8).digest(), "little", signed=True)


def build(rows: Sequence[Row], zone: tzinfo) -> Columns:
    return from_bytes(np.array([_build_record(row, zone) for row in rows], _RECORD).tobytes())


def from_bytes(content: bytes) -> Columns:
    records = np.frombuffer(content, _RECORD)
    return {name: records[name].copy() for name in _RECORD.names or ()}


def to_bytes(columns: Columns) -> bytes:
    records = np.empty(len(columns["ids"]), _RECORD)
    for name, column in columns.items():
        records[name] = column
    return records.tobytes()


def _build_record(row: Row, zone: tzinfo) -> tuple[object, ...]:
    text = marks.strip(row.text)
    said_at = row.occurred_at or row.created_at
    is_passage = row.kind == "passage"
    about = periods.find_mentioned(text, said_at.astimezone(zone).date())[:MAX_PERIODS]
    days = [(first.toordinal(), last.toordinal()) for first, last in about]
    return (
        *(row.id, row.version, row.message_id or 0, row.session_id or 0),
        *map(hash_label, (row.source, row.project, "" if is_passage else terms.find_subject(text))),
        *(not row.hidden, is_passage, row.speaker == "assistant"),
        any(mark in text[-_ENDING_CHARS:] for mark in "?？؟"),
        bool(_RECENT.search(text.lower())),
        said_at.timestamp(),
        len(text),
        days + [(0, 0)] * (MAX_PERIODS - len(days)),
    )


def join(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def overwrite(columns: Columns, rows: Sequence[int], new: Columns) -> Columns:
    """Return a copy with `rows` replaced, since a search may still be reading the old arrays."""
    changed = {name: column.copy() for name, column in columns.items()}
    for name, column in changed.items():
        column[rows] = new[name]
    return changed
