"""Read a history once, into a folder that holds only its text and a list for the preview.

The preview and the import both use that folder, so an import goes on after a kill without its source.
"""

import os
import pickle
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.utils import timezone

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Conflict, Invalid, NotFound, Refusal, TooLarge
from identity.models import Soul
from memory.memories import memories
from memory.models import HistoryImport, Session
from memory.sessions import appending
from textlib import sentences
from transfer.history import changes
from transfer.history.conversations import MAX_TITLE_LENGTH, SOURCE_NAMES, Conversation, Item, Record, Skipped
from transfer.history.readers.files import RESERVED_BYTES
from transfer.importers import storage

MAX_UPLOAD_GIB = 20
# More than a title, so that a secret at the title's end is seen whole.
TITLE_SOURCE_CHARS = 4000

NameProject = Callable[[Conversation], str]


@dataclass(frozen=True, slots=True)
class Entry:
    """A conversation with new messages, or a new record."""

    key: str
    source: str
    title: str
    project: str
    started_at: datetime | None
    ended_at: datetime | None
    message_count: int
    """The new ones. A record has none."""
    is_continued: bool
    offset: int
    """Where the item is in the file of items."""


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    """Oldest first, which is the order of the import."""
    skipped: list[Skipped] = field(default_factory=list)
    known: int = 0
    """How many conversations and records have nothing new."""
    sources: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Totals:
    conversations: int
    messages: int
    facts: int
    first: datetime | None
    last: datetime | None


def add_up(entries: Sequence[Entry]) -> Totals:
    conversations = sum(bool(entry.message_count) for entry in entries)
    return Totals(
        conversations,
        sum(entry.message_count for entry in entries),
        len(entries) - conversations,
        min((entry.started_at for entry in entries if entry.started_at), default=None),
        max((entry.ended_at for entry in entries if entry.ended_at), default=None),
    )


def locate(row: HistoryImport) -> Path:
    return storage.locate(row.owner_id, row.key.hex, storage.Kind.HISTORY)


def locate_uploads(row: HistoryImport) -> Path:
    return locate(row) / "files"


def delete(row: HistoryImport) -> None:
    storage.delete(locate(row))


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_GIB * 1024 * limits.MIB:
        raise TooLarge(
            f"An upload may be at most {MAX_UPLOAD_GIB} GiB. Use `soulkeep import` on the server, "
            "or unpack the export and upload only its JSON files."
        )
    if size + RESERVED_BYTES > shutil.disk_usage(settings.SOULKEEP_HOME).free:
        message = f"The server's disk has no room for an upload of {size // limits.MIB:,} MiB."
        raise Conflict(f"{message} Unpack the export, and upload only its JSON files.", code="storage")


def save_uploads(row: HistoryImport, uploaded: Sequence[File]) -> None:
    folder = locate_uploads(row)
    with storage.convert_disk_errors():
        _create_folder(row)
        folder.mkdir()
        for file in uploaded:
            path = folder / Path(file.name or "").name
            if path.exists():
                raise Invalid("Two of these files have the same name. Upload their folder as a zip.")
            if isinstance(file, TemporaryUploadedFile):
                # A copy would need the room twice.
                path.hardlink_to(file.temporary_file_path())
            else:
                with path.open("wb") as copy:
                    copy.writelines(file.chunks())
                file.seek(0)


def _create_folder(row: HistoryImport) -> None:
    storage.create_folder()
    locate(row).mkdir(mode=0o700, exist_ok=True)


def get_project_as_written(conversation: Conversation) -> str:
    return conversation.project.replace("\\", "/")


def stage(row: HistoryImport, items: Iterable[Item], name_project: NameProject) -> Listing:
    """Write the items and their listing, under names of this attempt's own until both are whole."""
    drafts = {name: locate(row) / f"{name}-{row.attempt}" for name in ("items", "listing")}
    with storage.convert_disk_errors():
        _create_folder(row)
        with drafts["items"].open("w+b") as file:
            stager = _Stager(row.soul, file, name_project)
            for item in items:
                stager.add(item)
            _sync(file)
        listing = stager.build_listing()
        with drafts["listing"].open("wb") as file:
            pickle.dump(listing, file)
            _sync(file)
        for name, draft in drafts.items():
            draft.replace(locate(row) / name)
    return listing


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def _open(row: HistoryImport, name: str) -> Iterator[IO[bytes]]:
    try:
        file = (locate(row) / name).open("rb")
    except FileNotFoundError as error:
        raise NotFound("The files of this import are gone. Import them again to add the rest.") from error
    with file:
        yield file


def load_listing(row: HistoryImport) -> Listing:
    with _open(row, "listing") as file:
        # Only `stage` writes this file. Uploads are in a folder of their own.
        listing: Listing = pickle.load(file)
    return listing


def load_item(row: HistoryImport, entry: Entry) -> Conversation | Record:
    with _open(row, "items") as file:
        return _read_item(file, entry.offset)


def _read_item(file: IO[bytes], offset: int) -> Conversation | Record:
    file.seek(offset)
    item: Conversation | Record = pickle.load(file)
    return item


class _Stager:
    def __init__(self, soul: Soul, file: IO[bytes], name_project: NameProject) -> None:
        self.soul, self.file, self.name_project = soul, file, name_project
        self.new_facts = changes.NewFacts(Actor(soul.owner), soul)
        self.entries: dict[str, Entry] = {}
        self.seen: set[str] = set()
        self.skipped: list[Skipped] = []
        self.sources: set[str] = set()
        self.clean_project = cache(self._clean_project)

    def add(self, item: Item) -> None:
        if isinstance(item, Skipped):
            self._skip(item)
            return
        self.sources.add(SOURCE_NAMES[item.source])
        if isinstance(item, Conversation):
            self._add_conversation(item)
        else:
            self._add_record(item)

    def build_listing(self) -> Listing:
        now = timezone.now()
        entries = sorted(self.entries.values(), key=lambda entry: entry.started_at or now)
        return Listing(entries, self.skipped, len(self.seen) - len(entries), sorted(self.sources))

    def _skip(self, skipped: Skipped) -> None:
        self.skipped.append(replace(skipped, name=masking.mask_excerpt(skipped.name)))

    def _add_record(self, record: Record) -> None:
        key = changes.make_key(record)
        title = self._shorten(record.text, MAX_TITLE_LENGTH)
        try:
            limits.validate_text(record.text, "A memory", memories.MAX_TEXT_BYTES)
        except Refusal as refusal:
            self._skip(Skipped(record.source, title, refusal.message))
            return
        self.seen.add(key)
        fact = self.new_facts.convert(record)
        if fact:
            dates = fact.occurred_at, fact.occurred_at
            offset = self._write(record)
            self.entries[key] = Entry(key, record.source, title, record.user_id, *dates, 0, False, offset)

    def _add_conversation(self, conversation: Conversation) -> None:
        key = changes.make_key(conversation)
        self.seen.add(key)
        conversation = self._clean(conversation)
        earlier = _read_item(self.file, self.entries[key].offset) if key in self.entries else None
        if isinstance(earlier, Conversation):
            both = {message.id: message for message in (*earlier.messages, *conversation.messages)}
            conversation = replace(earlier, messages=tuple(both.values()))
        session = changes.find_session(self.soul, conversation)
        new = changes.find_new_messages(session, conversation)
        if not new.messages:
            return
        if new.has_erased:
            conversation = replace(conversation, title="")
        times = [message.time for message in new.messages]
        self.entries[key] = Entry(
            key,
            conversation.source,
            # The stored title may have been hidden or erased since.
            session.title if session.pk else conversation.title,
            conversation.project,
            min(times),
            max(times),
            len(new.messages),
            is_continued=bool(session.pk),
            offset=self._write(conversation),
        )

    def _clean(self, conversation: Conversation) -> Conversation:
        """Make a conversation storable, and list each message that is not."""
        title, messages = self._clean_title(conversation), []
        for message in conversation.messages:
            try:
                appending.validate_text(message.text)
            except Refusal as refusal:
                reason = f"One message is left out, and the rest is imported. {refusal.message}"
                self._skip(Skipped(conversation.source, title, reason))
            else:
                messages.append(message)
        return replace(
            conversation,
            title=title,
            project=self.clean_project(self.name_project(conversation)),
            started_at=min(conversation.started_at, timezone.now()),
            messages=tuple(messages),
        )

    def _clean_title(self, conversation: Conversation) -> str:
        """Mask the title. One that is the start of a message may end in part of a secret, so it is remade."""
        start = " ".join(conversation.title.rstrip("….").split())
        first = next((each.text for each in conversation.messages if each.role == "user"), "")
        first = first[:TITLE_SOURCE_CHARS]
        if start and " ".join(first.split()).startswith(start) and masking.mask_excerpt(first) != first:
            return self._shorten(first, MAX_TITLE_LENGTH)
        return self._shorten(conversation.title, MAX_TITLE_LENGTH)

    def _clean_project(self, project: str) -> str:
        return self._shorten(project, Session.NAME_CHARS)

    def _shorten(self, text: str, max_chars: int) -> str:
        return sentences.shorten(" ".join(masking.mask_copy(self.soul, text).split()), max_chars)

    def _write(self, item: Conversation | Record) -> int:
        offset = self.file.seek(0, os.SEEK_END)
        pickle.dump(item, self.file)
        return offset
