"""Read the items of a large JSON file one at a time."""

import io
import re
from collections.abc import Iterator
from typing import Any

import ijson

from textlib.control_characters import UNSTORABLE
from transfer.history.readers import json_lines
from transfer.history.readers.assembly import Unreadable

MAX_ITEM_SIZE = 128 * 2**20
MAX_STRING_CHARS = json_lines.MAX_LINE_CHARS
TOO_LARGE = object()
"""Yielded in place of an item that would take more than MAX_ITEM_SIZE bytes of memory."""

_VALUE_SIZE = 50
_CHUNK_CHARS = 2**18
# The keys under which an object holds a list of items.
_LIST_KEYS = ("results", "memories", "conversations")
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Exports hold halves of emoji that were cut in two. The parser stops at one, or joins it to the next escape.
_LONE_SURROGATE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)

Events = Iterator[tuple[str, Any]]


class Items:
    """The items of an array, of an object's list such as `results`, or of JSON Lines; or a lone object."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.has_invalid_bytes = False
        self._text = json_lines.decode(stream, errors="surrogateescape")
        self._held_back = ""
        self._chars_since_event = 0

    def __iter__(self) -> Iterator[object]:
        events = self._read_events()
        for event, value in events:
            if event == "start_array":
                yield from _read_array(events)
            elif event == "start_map":
                yield from _read_object(events)
            else:
                yield value

    def _read_events(self) -> Events:
        try:
            # Without `use_float`, a number of thousands of digits crashes the process.
            for event in ijson.basic_parse(self, multiple_values=True, use_float=True):
                self._chars_since_event = 0
                yield event
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")
            raise Unreadable(
                "it is cut off" if "EOF" in cause else f"it is not valid JSON ({cause})"
            ) from error

    def read(self, size: int) -> bytes:
        """Give the parser UTF-8 that it accepts. Each piece ends at a quote, so that no escape is split."""
        pieces = [self._held_back] if size else []
        while size:
            chunk = self._text.read(_CHUNK_CHARS)
            self._chars_since_event += len(chunk)
            if self._chars_since_event > MAX_STRING_CHARS:
                raise Unreadable(f"it has a text of more than {MAX_STRING_CHARS:,} characters")
            start, quote, self._held_back = chunk.rpartition('"')
            pieces.append(start + quote if quote else chunk)
            if quote or not chunk:
                break
        text, replaced = UNSTORABLE.subn("\ufffd", "".join(pieces))
        self.has_invalid_bytes |= bool(replaced)
        return _LONE_SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], text).encode()


def _read_array(events: Events) -> Iterator[object]:
    for event, value in events:
        if event == "end_array":
            return
        yield _build(events, event, value, MAX_ITEM_SIZE)[0]


def _read_object(events: Events) -> Iterator[object]:
    fields, room, has_list = {}, MAX_ITEM_SIZE, False
    for kind, key in events:
        if kind == "end_map":
            break
        event, value = next(events)
        if key in _LIST_KEYS and event == "start_array":
            has_list = True
            yield from _read_array(events)
            continue
        value, room = _build(events, event, value, room - len(key))
        if room >= 0:
            fields[key] = value
    if not has_list:
        yield fields if room >= 0 else TOO_LARGE


def _build(events: Events, event: str, value: Any, room: int) -> tuple[object, int]:
    """Build the value that starts with `event`, and return it with the room that is left."""
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        room -= _VALUE_SIZE + len(value) if isinstance(value, str) else _VALUE_SIZE
        if room >= 0:
            builder.event(event, value)
        depth += _DEPTH_CHANGES.get(event, 0)
        if not depth:
            # The builder refers to itself, and would keep the value until the garbage collector runs.
            builder.containers.clear()
            return builder.value if room >= 0 else TOO_LARGE, room
        event, value = next(events)
