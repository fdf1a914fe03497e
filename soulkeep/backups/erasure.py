"""Remove erased words from the automatic backups, whichever release made them.

A backup made with `soulkeep backup` cannot be rewritten, so a restore of it erases the words again.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from identity import masking, scope
from identity.models import Soul
from memory.forgetting import marks, text_fields
from memory.forgetting.removal import Removal
from memory.forgetting.similar_sentences import Similarity, Statements
from memory.memories import indexing
from memory.models import Store
from serving.forgetting import ResponseCleaner
from soulkeep.backups import archive_format, disk, jobs
from soulkeep.backups.tables import Row, Rows

MIN_QUOTE_CHARS = 12
"""A shorter text can occur by chance, so it is erased only from the rows that held it."""

_TEXT_COLUMNS = {table.model._meta.db_table: table.fields for table in text_fields.ALL}
_DERIVED_COLUMNS = {
    "memory_memory": ("context",),
    "memory_session": ("summary", "precis"),
    "memory_claim": ("text", "fault", "replaces"),
    "memory_facet": ("request",),
    "identity_selffile": ("description",),
    "serving_run": ("given", "text"),
    "serving_reply": ("draft",),
}
_RESPONSE_COLUMNS = {"serving_receipt": ("body",), "serving_step": ("arguments", "result")}
_JSON_COLUMNS = {
    "identity_opinion": ("objections",),
    "presets_seed": ("derivation", "files"),
    "presets_draft": ("answers", "derivation", "edits"),
}
_OTHER_TABLES = (
    "serving_turn",
    "memory_embedding",
    "memory_indexsegment",
    "memory_entity",
    "memory_alias",
    "identity_secret",
)
_TABLES = {*_TEXT_COLUMNS, *_DERIVED_COLUMNS, *_RESPONSE_COLUMNS, *_JSON_COLUMNS, *_OTHER_TABLES}

_Clean = Callable[[str, Row], Row | None]


@dataclass(frozen=True)
class ErasedWords:
    """What a `Removal` erased, as JSON values."""

    owner_id: int
    username: str
    soul_id: int
    version: int
    """The version of the soul's `Store` in the transaction that erased the words."""
    subjects: list[str]
    words: list[str]
    memory_ids: list[int]
    session_ids: list[int]
    names: list[str]
    secret_tags: list[str]
    by_row: dict[str, list[str]]
    """The words erased from each row, by "table:id"."""

    def is_committed(self) -> bool:
        with scope.owner(self.owner_id):
            return not Store.objects.filter(soul=self.soul_id, erased_version__lt=self.version).exists()


def erase_from_backups(removed: Removal) -> None:
    """Record a job for the worker to remove the erased words from the automatic backups."""
    if not removed.erases or removed.is_repeat:
        return
    soul = removed.soul
    kept_tags = set(soul.secrets.values_list("tag", flat=True))
    erased = ErasedWords(
        owner_id=soul.owner_id,
        username=soul.owner.username,
        soul_id=soul.pk,
        version=removed.store.version,
        subjects=removed.subjects,
        words=removed.words,
        memory_ids=list(removed.memory_ids),
        session_ids=list(removed.session_ids),
        names=list(removed.names),
        secret_tags=list(masking.find_tags(removed.words) - kept_tags),
        by_row={f"{table}:{pk}": words for (table, pk), words in removed.erased_from.items()},
    )
    jobs.add("words", soul.owner_id, vars(erased))


def rewrite(path: Path, erasures: Sequence[ErasedWords]) -> None:
    """Take the words of all these erasures out of one backup, in one pass."""
    cleaners = [_RowCleaner(erased) for erased in erasures]

    def clean(table: str, row: Row) -> Row | None:
        for cleaner in cleaners:
            cleaned = cleaner.clean(table, row)
            if cleaned is None:
                return None
            row = cleaned
        return row

    if path.suffix == ".zip":
        _rewrite_archive(path, clean)
    else:
        _rewrite_database(path, clean)


def _rewrite_archive(path: Path, clean: _Clean) -> None:
    def read_cleaned(archive: archive_format.Archive, table: str) -> Rows:
        yield from filter(None, (clean(table, row) for row in archive.rows(table)))

    with path.open("rb") as file, disk.atomic_write(path, overwrite=True) as draft, draft.open("wb") as into:
        archive = archive_format.Archive(file)
        old = archive.manifest
        rows = {table: read_cleaned(archive, table) for table in old.tables}
        last_ids = {table: entry.last_id for table, entry in old.tables.items()}
        archive_format.write(into, old.kind, old.migrations, rows, last_ids, old.created_at)


def _rewrite_database(path: Path, clean: _Clean) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        database.execute("PRAGMA secure_delete = ON")
        present = {row["name"] for row in database.execute("SELECT name FROM sqlite_master")}
        with database:
            for table in sorted(_TABLES & present):
                for statement, values in list(_list_changes(database, table, clean)):
                    database.execute(statement, values)
        database.execute("VACUUM")


def _list_changes(
    database: sqlite3.Connection, table: str, clean: _Clean
) -> Iterator[tuple[str, list[object]]]:
    for row in map(dict, database.execute(f"SELECT * FROM {table}")):
        cleaned = clean(table, row)
        if cleaned is None:
            yield f"DELETE FROM {table} WHERE id = ?", [row["id"]]
        else:
            for name in (name for name in row if cleaned[name] != row[name]):
                yield f'UPDATE {table} SET "{name}" = ? WHERE id = ?', [cleaned[name], row["id"]]


class _RowCleaner:
    def __init__(self, erased: ErasedWords) -> None:
        self._removed = removed = Removal(
            Soul(pk=erased.soul_id, owner_id=erased.owner_id),
            Store(),
            subjects=erased.subjects,
            words=erased.words,
            memory_ids=set(erased.memory_ids),
            session_ids=set(erased.session_ids),
            names=set(erased.names),
            statements=Statements([*erased.subjects, *erased.words], erased.username),
        )
        self._by_row, self._secret_tags = erased.by_row, set(erased.secret_tags)
        self._answers = ResponseCleaner(removed, removed.statements)
        # An erased session has many common phrases, so they are erased only from its own rows.
        everywhere = [*removed.subjects, *removed.words] if removed.subjects else []
        self._quotable = {words for words in everywhere if len(words) >= MIN_QUOTE_CHARS}

    def clean(self, table: str, row: Row) -> Row | None:
        """Return the row without the erased words, or None if the row must be deleted."""
        removed = self._removed
        if table not in _TABLES or row["owner_id"] != removed.soul.owner_id:
            return row
        if row.get("soul_id") not in (None, removed.soul.pk):
            return row
        if (table == "memory_embedding" and row["memory_id"] in removed.memory_ids) or (
            table == "identity_secret" and row["tag"] in self._secret_tags
        ):
            return None
        if table == "memory_indexsegment":
            return None
        new = row | dict(self._clean_texts(table, row))
        if table == "serving_turn":
            new["query"] = removed.statements.cut(row["query"], Similarity.LOOSE)
        elif table in ("memory_entity", "memory_alias") and row["name"] in removed.names:
            new |= {name: f"erased {row['id']}" for name in ("name", "key", "first_word") if name in row}
        elif table == "memory_memory" and new["text"] != row["text"]:
            new["digest"] = indexing.make_unique_digest()
        return new

    def _clean_texts(self, table: str, row: Row) -> Iterator[tuple[str, Any]]:
        own = self._by_row.get(f"{table}:{row['id']}", [])
        if table == "memory_memory":
            own = [*own, *self._by_row.get(f"memory_message:{row.get('message_id')}", [])]
        erased = sorted({*filter(None, own), *self._quotable}, key=len, reverse=True)
        for name in (name for name in _JSON_COLUMNS.get(table, ()) if row[name]):
            # A copy of the database holds JSON as text, and an archive holds it parsed.
            is_text = isinstance(row[name], str)
            stored = json.loads(row[name]) if is_text else row[name]
            cleaned = _replace_in_json(stored, erased)
            if cleaned != stored:
                yield name, json.dumps(cleaned) if is_text else cleaned
        for name in {
            *_TEXT_COLUMNS.get(table, ()),
            *_DERIVED_COLUMNS.get(table, ()),
            *_RESPONSE_COLUMNS.get(table, ()),
        } & row.keys():
            text = row[name]
            if text and name in _RESPONSE_COLUMNS.get(table, ()):
                yield name, self._answers.clean(text)
            elif text:
                for words in erased:
                    text = text.replace(words, marks.ERASED)
                yield (
                    name,
                    self._removed.statements.cut(text) if name in _DERIVED_COLUMNS.get(table, ()) else text,
                )


def _replace_in_json(value: Any, erased: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: _replace_in_json(item, erased) for name, item in value.items()}
    if isinstance(value, list):
        return [_replace_in_json(item, erased) for item in value]
    for words in erased if isinstance(value, str) else ():
        value = value.replace(words, marks.ERASED)
    return value
