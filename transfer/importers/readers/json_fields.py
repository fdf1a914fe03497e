"""Read JSON that other programs wrote, where any field may be missing or of another type."""

import json
from collections.abc import Iterable
from typing import Any

from identity import encodings
from identity.errors import Invalid
from transfer.importers import json_errors

Fields = dict[str, Any]

MAX_VALUES = 3_000_000
TOO_MANY_VALUES = f"JSON may hold at most {MAX_VALUES:,} values."


def parse(data: bytes) -> Fields:
    """Return the JSON object in `data`, or {} if there is none. The object may be encoded twice."""
    try:
        value = _load(data)
        return get_object(_load(value.encode(errors="replace")) if isinstance(value, str) else value)
    except (ValueError, RecursionError, Invalid):
        return {}


def find_error(data: bytes) -> str:
    """Return the reason why `data` is not JSON, or "" if it is."""
    try:
        _load(data)
    except json.JSONDecodeError as error:
        return json_errors.describe(error)
    except RecursionError:
        return "it is nested too deeply"
    except (ValueError, Invalid) as error:
        return str(error).rstrip(".")
    return ""


def has_too_many_values(data: bytes) -> bool:
    """Count the values before parsing, since three bytes of JSON can take a hundred bytes of memory."""
    return sum(map(data.count, b"{[,")) > MAX_VALUES


def _load(data: bytes) -> Any:
    if has_too_many_values(data):
        raise ValueError(TOO_MANY_VALUES)
    return json.loads(encodings.decode(data), strict=False)


def get_object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def get_objects(value: object) -> list[Fields]:
    items = list(value.values()) if isinstance(value, dict) else value
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def get_strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str) and item.strip()]


def get_text(value: object) -> str:
    return "\n\n".join(get_strings(value))


def get_line(value: object) -> str:
    return " ".join(get_text(value).split())


def format_sections(parts: Iterable[tuple[str, str]]) -> str:
    """Format each text under its heading, leaving out empty texts."""
    return "\n".join(f"## {heading}\n\n{body}\n" for heading, body in parts if body)
