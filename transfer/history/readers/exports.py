"""Read a JSON file of conversations or memories. Each item goes to the reader that knows its fields."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from transfer.history.conversations import Item, Skipped
from transfer.history.readers import bundle, chatgpt, claude_ai, json_items, json_lines, mem0
from transfer.history.readers.assembly import Unreadable, make_title
from transfer.history.readers.fields import Fields, get_object, get_string
from transfer.history.readers.files import File


class Reader(Protocol):
    @property
    def KEYS(self) -> tuple[str, ...]:
        """A file in this format has one of these keys near its start."""

    def recognises(self, item: Fields) -> bool: ...

    def read(self, item: Fields) -> Iterator[Item]: ...


READERS: tuple[Reader, ...] = (bundle, chatgpt, claude_ai, mem0)
FILE_NAME = re.compile(r"conversations(?:-\d+)?(?: \(\d+\))?\.json", re.IGNORECASE)
MAX_UNKNOWN_ITEMS = 1000
_KEY = re.compile(rf'"(?:{"|".join(key for reader in READERS for key in reader.KEYS)})"\s*:')
_START_CHARS = 2**16
_ITEMS_TRIED = 20


def recognises(file: File) -> bool:
    """Raise `Unreadable` for a file that has a format's key, and breaks before its first known item."""
    if FILE_NAME.fullmatch(file.name):
        return True
    with json_lines.decode(file.open()) as text:
        if not _KEY.search(text.read(_START_CHARS)):
            return False
    with file.open() as stream:
        return any(map(_find_reader, islice(json_items.Items(stream), _ITEMS_TRIED)))


def read(file: File) -> Iterator[Item]:
    count = unknown = 0
    with file.open() as stream:
        items = json_items.Items(stream)
        try:
            for count, item in enumerate(items, start=1):
                if reader := _find_reader(item):
                    yield from reader.read(get_object(item))
                    continue
                unknown += 1
                if unknown > MAX_UNKNOWN_ITEMS:
                    raise Unreadable(f"more than {MAX_UNKNOWN_ITEMS:,} of its items are in no known format")
                yield _skip_item(item, f"Item {count:,} of {file.name}")
        except Unreadable as error:
            outcome = f"It was read only up to item {count:,}" if count else "It was not read"
            yield file.skip(f"{outcome}, because {error}.")
    if items.has_invalid_bytes:
        yield file.skip("Some of its bytes are not UTF-8, and were read as \ufffd. Save it as UTF-8.")


def _find_reader(item: object) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(get_object(item))), None)


def _skip_item(item: object, place: str) -> Skipped:
    fields = get_object(item)
    name = make_title(get_string(fields.get("title")) or get_string(fields.get("name")) or place)
    if item is json_items.TOO_LARGE:
        return Skipped("", name, f"It takes more than {json_items.MAX_ITEM_SIZE // 2**20} MiB.")
    return Skipped("", name, "It is not a conversation or a memory in a known format.")
