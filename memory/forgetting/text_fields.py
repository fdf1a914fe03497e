"""The model fields that hold a soul's original text, and a search of them for similar sentences.

Passages are not listed, since they change with their messages. Nor is derived data, which `removal` clears.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, Q, QuerySet

from identity.models import Comment, EarlierText, Goal, Observation, Owned, Proposal, Revision, Soul, Step
from memory.forgetting import marks
from memory.forgetting.similar_sentences import Similarity, Statements
from memory.models import Correction, HiddenText, Memory, Message, Reminder, Session, Store
from memory.sessions import passages
from memory.sessions.passages import Span


@dataclass(frozen=True)
class Table:
    model: type[Owned]
    fields: tuple[str, ...]
    soul: str = "soul"
    """The ORM lookup from the model to its soul."""

    @property
    def label(self) -> str:
        return self.model._meta.label

    def rows(self, soul: Soul) -> QuerySet[Any]:
        if self.model is Memory:
            return Memory.with_hidden.filter(soul=soul, kind=Memory.Kind.FACT)
        if self.model is Revision:
            shared = Q(file__soul=None, owner_id=soul.owner_id)
            return Revision.objects.filter(Q(file__soul=soul) | shared).select_related("file__head")
        return self.model._default_manager.filter(**{self.soul: soul})


FACTS = Table(Memory, ("text", "quote", "source"))
CORRECTIONS = Table(Correction, ("text",), "memory__soul")
MESSAGES = Table(Message, ("text",), "session__soul")
SESSIONS = Table(Session, ("summary", "precis", "handoff", "title"))
HIDDEN_TEXTS = Table(HiddenText, ("text",), "hiding__soul")
GOALS = Table(Goal, ("title", "next_step"))
REVISIONS = Table(Revision, ("content",), "file__soul")
PROPOSALS = Table(Proposal, ("content", "reason", "note"))

HIDEABLE = (FACTS, CORRECTIONS, MESSAGES, SESSIONS)
ALL = (
    *HIDEABLE,
    HIDDEN_TEXTS,
    Table(Reminder, ("text",)),
    Table(Observation, ("text",)),
    GOALS,
    REVISIONS,
    PROPOSALS,
    Table(EarlierText, ("content", "reason"), "proposal__soul"),
    Table(Step, ("content",), "proposal__soul"),
    Table(Comment, ("text",), "proposal__soul"),
)
BY_LABEL = {table.label: table for table in ALL}


@dataclass
class Place:
    """Some spans of one field of one row."""

    table: Table
    row: Any
    field: str
    spans: list[Span]
    likeness: Similarity = Similarity.SAME
    is_subject: bool = False
    """True for the text that is to be forgotten, and False for a repetition of it."""

    @property
    def key(self) -> tuple[str, int, str]:
        return self.table.label, self.row.pk, self.field

    @property
    def text(self) -> str:
        return getattr(self.row, self.field) or ""

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def select_whole_field(table: Table, row: Any, name: str = "text", *, is_subject: bool = False) -> Place:
    return Place(table, row, name, [(0, len(getattr(row, name)))], is_subject=is_subject)


def find_in(
    table: Table, row: Any, statements: Statements, least: Similarity = Similarity.CLOSE
) -> Iterator[Place]:
    """Yield a row's matching sentences, as one place for each field and degree of likeness."""
    for name in table.fields:
        matches = statements.find(getattr(row, name) or "", least)
        for likeness in sorted({match.likeness for match in matches}, reverse=True):
            spans = [(match.start, match.end) for match in matches if match.likeness == likeness]
            yield Place(table, row, name, spans, likeness)


class Scan:
    """The ids of matching rows in the large tables. A scan takes seconds, so make it before locking."""

    def __init__(self, soul: Soul, statements: Statements, least: Similarity) -> None:
        version = Store.objects.filter(soul=soul).values_list("version", flat=True).first() or 0
        # As a subquery, or SQLite would choose the index on the kind, and read every fact.
        changed = Memory.with_hidden.filter(soul=soul, version__gt=version)
        self.since = {FACTS: Q(pk__in=changed.values("pk"))}
        """For each table, a filter for the rows that may have been written after the scan."""
        for table in (MESSAGES, REVISIONS):
            self.since[table] = Q(pk__gt=table.rows(soul).aggregate(last=Max("pk"))["last"] or 0)
        self.ids = {
            table: _list_matching_ids(table, table.rows(soul), statements, least) for table in self.since
        }


def find(
    soul: Soul,
    statements: Statements,
    tables: Iterable[Table],
    least: Similarity = Similarity.CLOSE,
    scan: Scan | None = None,
) -> Iterator[Place]:
    """Yield the places in `tables` that match `statements`. A `scan` must be of the same statements."""
    for table in tables:
        rows = table.rows(soul)
        if scan and table in scan.ids:
            ids = [
                *scan.ids[table],
                *_list_matching_ids(table, rows.filter(scan.since[table]), statements, least),
            ]
        else:
            ids = _list_matching_ids(table, rows, statements, least)
        for _, row in sorted(rows.in_bulk(ids).items()):
            yield from (place for place in find_in(table, row, statements, least) if not _is_extract(place))


def _list_matching_ids(
    table: Table, rows: QuerySet[Any], statements: Statements, least: Similarity
) -> list[int]:
    every = rows.order_by().values_list("pk", *table.fields).iterator(200)
    return [pk for pk, *texts in every if any(statements.find(text, least) for text in texts if text)]


def _is_extract(place: Place) -> bool:
    """Whether a place is in an extracted summary, which is rebuilt instead of edited."""
    return (
        place.table is SESSIONS
        and place.field in ("summary", "precis")
        and place.row.summary_by == Session.Author.EXTRACT
    )


def merge(places: Iterable[Place]) -> list[Place]:
    """Merge places into one for each field, with one instance for each row and sorted spans without marks."""
    rows: dict[tuple[str, int], Any] = {}
    merged: dict[tuple[str, int, str], Place] = {}
    for place in places:
        row = rows.setdefault(place.key[:2], place.row)
        into = merged.setdefault(place.key, Place(place.table, row, place.field, []))
        into.spans += place.spans
        into.is_subject |= place.is_subject
    for place in merged.values():
        place.spans = list(_split_at_marks(place.text, passages.join_spans(place.spans)))
    return [place for place in merged.values() if place.spans]


def _split_at_marks(text: str, spans: list[Span]) -> Iterator[Span]:
    for start, end in spans:
        edges = [start, *(edge for mark in marks.ANY.finditer(text, start, end) for edge in mark.span()), end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            words = text[first:last]
            if words.strip():
                yield first + len(words) - len(words.lstrip()), first + len(words.rstrip())
