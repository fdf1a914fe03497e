"""Read a memory of mem0, as its API lists it."""

from collections.abc import Iterator

from textlib.control_characters import make_storable
from transfer.history.conversations import Item, Record
from transfer.history.readers.assembly import Header, hash_text, make_id, make_title
from transfer.history.readers.fields import Fields, get_id, read_time

SOURCE = "mem0"
KEYS = ("memory",)


def recognises(item: Fields) -> bool:
    # A Letta agent has a `memory` too, which is an object or a list.
    return isinstance(item.get("memory"), str) and any(key in item for key in ("id", "user_id", "created_at"))


def read(item: Fields) -> Iterator[Item]:
    text, key = make_storable(item["memory"]).strip(), make_id(get_id(item.get("id")))
    if not text:
        yield Header(SOURCE, key).skip("The record has no text.")
        return
    created_at, updated_at = read_time(item.get("created_at")), read_time(item.get("updated_at"))
    if item.get("created_at") and not created_at:
        yield Header(SOURCE, key, text).skip("Its created_at is not a date such as 2026-03-01T09:30:00Z.")
        return
    categories = item["categories"] if isinstance(item.get("categories"), list) else []
    yield Record(
        source=SOURCE,
        id=key or hash_text(text),
        text=text,
        created_at=created_at or updated_at,
        updated_at=updated_at,
        user_id=make_title(get_id(item.get("user_id"))),
        categories=tuple(make_title(name) for name in categories if isinstance(name, str)),
    )
