"""Parse the dates in file names and headings. A date that could be day or month first is ignored."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|2\d)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_YEAR}(?:[-_./]| ?[年년] ?)(?P<month>\d\d?)(?:[-_./]| ?[月월] ?)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"\b{_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    )
]
_DAY_OR_MONTH_FIRST = re.compile(rf"(?<!\d)(\d\d?)[-/_](\d\d?)[-/_]{_YEAR}(?!\d)", re.ASCII)
_TIME = re.compile(r"(?:19|2\d)\d\d-\d\d-\d\d[T ]\d\d:\d\d")
_OPENING = re.compile(r"\W*(?:(?:on|date:?)\W+)?", re.IGNORECASE)
MAX_SEARCHED_CHARS = 400


def find_date(text: str) -> datetime | None:
    """Find the first date in `text`. Unless it states a time zone, it is in the owner's."""
    if _TIME.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text.strip())
    return min(_find_all(text), default=(0, None))[1]


def find_leading_date(text: str) -> datetime | None:
    """Find the date that an entry starts with, as in `2024-05-01: moved house`."""
    text = text[:60]
    prefix = _OPENING.match(text)
    start = prefix.end() if prefix else 0
    return next((day for position, day in _find_all(text[start:]) if position == 0), None)


def is_ambiguous(text: str) -> bool:
    return bool(_DAY_OR_MONTH_FIRST.search(text)) and find_date(text) is None


def _find_all(text: str) -> list[tuple[int, datetime]]:
    text = unicodedata.normalize("NFKC", text[:MAX_SEARCHED_CHARS])
    if not re.search(r"\d{4}", text):
        return []
    candidates = [
        (match.start(), match["year"], match["month"], match["day"])
        for form in _FORMS
        for match in form.finditer(text)
    ]
    for match in _DAY_OR_MONTH_FIRST.finditer(text):
        low, high = sorted((int(match[1]), int(match[2])))
        if high > 12 or low == high:
            candidates.append((match.start(), match["year"], low, high))
    found = []
    for position, year, month, day in candidates:
        number = int(month) if str(month).isdigit() else _MONTHS.index(month[:3].lower()) + 1
        with suppress(ValueError):
            found.append((position, datetime(int(year), number, int(day))))  # noqa: DTZ001
    return found
