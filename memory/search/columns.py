"""What the index knows of each memory besides its words, as an array for each attribute."""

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

MOST_PERIODS = 3
NO_TIME = datetime.fromtimestamp(0, UTC)
_IDS_A_QUERY = 1000
# A question stands near the end of what was said.
_ENDING_CHARS = 200
_RECENT = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|recently|(?:last|next|this) "
    r"(?:week|weekend|month|year|night|spring|summer|autumn|fall|winter|\w+day))\b"
)
_RECORD = np.dtype(
    [
        *((name, "<i8") for name in ("ids", "versions", "messages", "sessions")),
        *((name, "<i8") for name in ("sources", "projects", "subjects")),
        *((name, "?") for name in ("visible", "passages", "assistant", "asks", "recounts")),
        ("times", "<f8"),
        ("chars", "<i4"),
        ("days", "<i4", (MOST_PERIODS, 2)),
    ]
)
BYTES_A_ROW = _RECORD.itemsize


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
        """Its text and its context, as keywords find them."""
        return ("", "") if self.hidden else (marks.strip(self.text), marks.strip(self.context))


def read(ids: Sequence[int]) -> Iterator[list[Row]]:
    """In batches. The ids must be in order."""
    for start in range(0, len(ids), _IDS_A_QUERY):
        batch = Memory.with_hidden.filter(pk__in=ids[start : start + _IDS_A_QUERY]).order_by("pk")
        yield list(map(Row._make, batch.values_list(*Row._fields)))


@lru_cache(maxsize=1000)
def encode(label: str) -> int:
    """A number that stands for a source, a project or a subject in every process. 0 is none."""
    if not label:
        return 0
    return int.from_bytes(hashlib.blake2b(label.encode(), digest_size=8).digest(), "little", signed=True)


def describe(rows: Sequence[Row], zone: tzinfo) -> Columns:
    return from_bytes(np.array([_describe_row(row, zone) for row in rows], _RECORD).tobytes())


def from_bytes(content: bytes) -> Columns:
    records = np.frombuffer(content, _RECORD)
    return {name: records[name].copy() for name in _RECORD.names or ()}


def to_bytes(columns: Columns) -> bytes:
    records = np.empty(len(columns["ids"]), _RECORD)
    for name, column in columns.items():
        records[name] = column
    return records.tobytes()


def _describe_row(row: Row, zone: tzinfo) -> tuple[object, ...]:
    text, said_at, is_passage = (
        marks.strip(row.text),
        row.occurred_at or row.created_at,
        row.kind == "passage",
    )
    about = periods.mentioned(text, said_at.astimezone(zone).date())[:MOST_PERIODS]
    days = [(first.toordinal(), last.toordinal()) for first, last in about]
    return (
        *(row.id, row.version, row.message_id or 0, row.session_id or 0),
        *map(encode, (row.source, row.project, "" if is_passage else terms.subject(text))),
        *(not row.hidden, is_passage, row.speaker == "assistant"),
        any(mark in text[-_ENDING_CHARS:] for mark in "?？؟"),
        bool(_RECENT.search(text.lower())),
        said_at.timestamp(),
        len(text),
        days + [(0, 0)] * (MOST_PERIODS - len(days)),
    )


def join(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def overwrite(columns: Columns, rows: Sequence[int], new: Columns) -> Columns:
    """In a copy, since a search may still be reading the old."""
    changed = {name: column.copy() for name, column in columns.items()}
    for name, column in changed.items():
        column[rows] = new[name]
    return changed
