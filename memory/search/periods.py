"""The days, months and years that a query names."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

from memory.search.english import MONTHS

Period = tuple[date, date]

_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
# The most exact first. A month's name alone is often another word, so it needs a preposition.
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d){_YEAR}[-/年](?P<month>\d\d?)(?!\d)(?:[-/月](?P<day>\d\d?))?",
        rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b(?:in|of|during|last|since|early|late|mid)[ -]{_MONTH}",
        rf"(?<!\d){_YEAR}",
    )
]
_RELATIVE = re.compile(r"\b(?:today|yesterday|(this|last) (week|month|year))\b(?! of\b)", re.IGNORECASE)
_MOST = 8


def named_in(query: str, today: date, years: range) -> list[Period]:
    """First and last days. A date without a year is taken in each of `years`."""
    found = [_relative(match, today) for match in _RELATIVE.finditer(query)][:_MOST]
    for form in _FORMS:
        for match in list(form.finditer(query))[:_MOST]:
            parts = match.groupdict()
            for year in [int(parts["year"])] if parts.get("year") else years:
                with suppress(ValueError):
                    found.append(_period(year, parts.get("month"), parts.get("day")))
        query = form.sub(" ", query)
    return found


def _period(year: int, month: str | None, day: str | None = None) -> Period:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    number = int(month) if month.isdecimal() else [name[:3] for name in MONTHS].index(month[:3].lower()) + 1
    if day is None:
        return date(year, number, 1), date(year, number, calendar.monthrange(year, number)[1])
    return date(year, number, int(day)), date(year, number, int(day))


def _relative(match: re.Match[str], today: date) -> Period:
    if not match[1]:
        day = today if match[0].lower() == "today" else today - timedelta(days=1)
        return day, day
    unit = match[2].lower()
    current = _around(today, unit)
    return current if match[1].lower() == "this" else _around(current[0] - timedelta(days=1), unit)


def _around(day: date, unit: str) -> Period:
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return monday, monday + timedelta(days=6)
    return _period(day.year, str(day.month) if unit == "month" else None)
