"""Read the fields of other programs' JSON, where any may be missing or of another type."""

from datetime import UTC, datetime
from typing import Any

Fields = dict[str, Any]

# As seconds, this would be after the year 5000.
_MIN_MILLISECONDS = 10**11


def get_object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def list_objects(value: object) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def get_string(value: object) -> str:
    return value if isinstance(value, str) else ""


def get_id(value: object) -> str:
    return str(value) if type(value) in (str, int) else ""


def join_text(content: object, separator: str = "\n") -> str:
    """Return a message's content if it is a string, or else the text of its text blocks."""
    if isinstance(content, str):
        return content
    blocks = (
        block for block in list_objects(content) if block.get("type") in ("text", "Text", "output_text")
    )
    return separator.join(block["text"] for block in blocks if isinstance(block.get("text"), str))


def read_time(value: object) -> datetime | None:
    """Read ISO 8601, or seconds or milliseconds since 1970. A time without a zone is in UTC."""
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdecimal():
            time = datetime.fromisoformat(value.strip())
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        elif isinstance(value, str | int | float):
            number = float(value)
            time = datetime.fromtimestamp(number / 1000 if number >= _MIN_MILLISECONDS else number, UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    # Programs write 0 for an unknown time, and a time near the year 9999 overflows in other zones.
    return time if 1970 < time.year < 9000 else None
