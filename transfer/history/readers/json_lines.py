"""Read a log with one JSON object on each line."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from transfer.history.readers.fields import Fields

MAX_LINE_CHARS = 32 * 2**20


def decode(stream: io.BufferedReader, errors: str = "replace") -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors)


def parse(line: str | bytes) -> Fields | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None


def read(stream: io.BufferedReader, words: Sequence[str] = ()) -> Iterator[Fields | None]:
    """Yield each line's object, or None if it is damaged or too long.

    Given `words`, parse only the lines that have one of them as a string, since a log can be large.
    """
    quoted = [f'"{word}"' for word in words]
    with decode(stream) as text:
        while line := text.readline(MAX_LINE_CHARS):
            if len(line) == MAX_LINE_CHARS and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE_CHARS)
                yield None
            elif not line.isspace() and (not quoted or any(word in line for word in quoted)):
                yield parse(line)


def read_path(path: Path, words: Sequence[str] = ()) -> Iterator[Fields]:
    """Yield the objects that can be read, for a hook. The log may not exist yet."""
    if path.is_file():
        yield from filter(None, read(path.open("rb"), words))
