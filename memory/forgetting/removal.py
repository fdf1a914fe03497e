"""Replace words in a soul's rows with marks, and clear the data derived from them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from identity import jobs
from identity.files import history_erasure
from identity.models import Soul
from identity.transactions import lock_soul
from memory.forgetting import marks, text_fields
from memory.forgetting.similar_sentences import Statements
from memory.forgetting.text_fields import FACTS, MESSAGES, REVISIONS, SESSIONS, Place, Table
from memory.memories import indexing
from memory.models import Session, Store
from memory.sessions import passages, summaries
from memory.store_lock import writing
from textlib import sentences
from textlib.spans import Replacement, replace_spans


@dataclass
class Removal:
    """What one hiding or erasure has changed."""

    soul: Soul
    store: Store
    subjects: list[str] = field(default_factory=list)
    """The texts that were asked to be removed."""
    words: list[str] = field(default_factory=list)
    """All the text that was removed, including repetitions of `subjects`."""
    memory_ids: set[int] = field(default_factory=set)
    message_ids: set[int] = field(default_factory=set)
    session_ids: set[int] = field(default_factory=set)
    """The sessions whose messages or summaries changed."""
    names: set[str] = field(default_factory=set)
    """The names of the entities that were deleted with the words."""
    erases: bool = False
    erased_from: dict[tuple[str, int], list[str]] = field(default_factory=lambda: defaultdict(list))
    """The words by the table and id of their row, for finding them in a backup."""
    is_repeat: bool = False
    """True when erasing again after a backup was restored."""
    statements: Statements = field(default_factory=lambda: Statements(()))
    """`subjects` and `words`, ready for the cleaners to compare."""


CLEANERS: list[Callable[[Removal], None]] = []
"""Functions that each clear one kind of derived data. `serving.apps` registers them."""


@contextmanager
def removing(soul: Soul) -> Iterator[Removal]:
    """Lock the soul and its memories, and yield a `Removal` that collects the changes."""
    with (
        lock_soul(soul, even_if_archived=True),
        writing(soul, even_if_archived=True) as store,
        jobs.deduplicated(),
    ):
        yield Removal(soul, store)


def cut(removal: Removal, found: Sequence[Place], make_mark: Callable[[Place, str], str]) -> None:
    for place in text_fields.merge(found):
        if place.table is MESSAGES:
            passages.create_if_missing(place.row)
            place.spans = passages.split_spans(place.row, place.spans)
        removal.words += place.words
        removal.erased_from[place.row._meta.db_table, place.row.pk] += place.words
        replacements = [(start, end, make_mark(place, place.text[start:end])) for start, end in place.spans]
        rewrite(removal, place.table, place.row, place.field, replacements)


def rewrite(removal: Removal, table: Table, row: Any, name: str, replacements: Sequence[Replacement]) -> None:
    if table is MESSAGES:
        changed = passages.rewrite(removal.store, removal.soul, row, replacements)
        removal.memory_ids.update(passage.pk for passage in changed)
        removal.message_ids.add(row.pk)
        removal.session_ids.add(row.session_id)
        return
    text = replace_spans(getattr(row, name), replacements)
    # A mark can be longer than the words that it replaces.
    limit = getattr(table.model._meta.get_field(name), "max_length", None)
    setattr(row, name, sentences.shorten(text, limit) if limit and len(text) > limit else text)
    if table is FACTS:
        row.hidden = marks.is_all_marks(row.text)
        indexing.save_rewritten(removal.store, removal.soul, row)
        removal.memory_ids.add(row.pk)
    elif table is REVISIONS:
        history_erasure.rewrite_revision(row)
    else:
        row.save(update_fields=[name])
    if table is SESSIONS:
        removal.session_ids.add(row.pk)


def refresh_extracts(removal: Removal) -> None:
    """Rebuild the summaries that were extracted from the changed messages."""
    for session in Session.objects.filter(pk__in=removal.session_ids, summary_by=Session.Author.EXTRACT):
        summaries.refresh_extract(session)


def clear_derived(removal: Removal) -> None:
    """Run the cleaners. Call it before deleting rows, while derived data still points at its sources."""
    refresh_extracts(removal)
    removal.statements = Statements([*removal.subjects, *removal.words], removal.soul.owner.username)
    for clean in CLEANERS:
        clean(removal)
