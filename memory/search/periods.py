"""Find the days, months and years that a query or a memory mentions."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from textlib.english import MONTHS, NUMBER_WORDS, WEEKDAYS

Period = tuple[date, date]
"""The first and the last day."""

_MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
# The most exact first. A month's name alone is often another word, so it needs a preposition.
_DATES = [
    re.compile(form)
    for form in (
        rf"(?<!\d){_YEAR}[-/年](?P<month>\d\d?)(?!\d)(?:[-/月](?P<day>\d\d?))?",
        rf"(?<![\d.]){_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
        rf"\b{_DAY}\.? (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b(?P<lead>in|of|during|last|next|since|until|early|late|mid)[ -]{_MONTH}",
    )
]
_ANY_YEAR = re.compile(rf"(?<!\d){_YEAR}")
# In a statement, a bare number of four digits is as often an amount.
_STATED_YEAR = re.compile(rf"\b(?:in|since|during|until) {_YEAR}")

_DAYS_AWAY = {
    word: days
    for days, words in {
        -2: "day before yesterday,vorgestern,anteayer,avant-hier,позавчера,前天",
        -1: "yesterday,last night,gestern,ayer,ieri,ontem,вчера,昨天,昨日",
        0: "today,tonight,this morning,this afternoon,this evening,heute,hoy,aujourd'hui,oggi,hoje,"
        "сегодня,今天,今日",
        1: "tomorrow,morgen,mañana,demain,domani,amanhã,завтра,明天,明日",
        2: "day after tomorrow,übermorgen,pasado mañana,après-demain,dopodomani,послезавтра,后天",
    }.items()
    for word in words.split(",")
}
_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "a few": 3} | {
    word: count for word, count in NUMBER_WORDS.items() if count
}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) (?P<unit>day|week|fortnight|month|year)s?"
# After these, "morgen" and "mañana" are the morning.
_NO_MORNING = r"(?<!guten )(?<!jeden )(?<!heute )(?<!gestern )(?<!\bam )(?<!\bla )(?<!esta )(?<!cada )"
_NAMED_DAY = re.compile(
    rf"(?<![a-zа-я])(?:{_NO_MORNING}|(?!morgen|mañana))"
    rf"({'|'.join(sorted(_DAYS_AWAY, key=len, reverse=True))})(?![a-zа-я])"
)
_NAMED_UNIT = re.compile(r"\b(this|last|next) (weekend|week|month|year)\b(?! of\b)")
_AHEAD = re.compile(rf"\bin {_COUNT}\b")
_AGO = re.compile(rf"\b{_COUNT} ago\b")
_WEEKDAY = re.compile(
    rf"\b(?:(?P<lead>this|last|next|every|each) )?(?P<name>{'|'.join(WEEKDAYS)})\b"
    r"(?: (?:of )?(?P<week>this|last|next) week\b)?"
)
_PAST = re.compile(r"\b(?:was|were|did|had|went|came|got|saw|met|took|made|\w\w+[^e\W]ed)\b")
_FUTURE = re.compile(r"\b(?:will|is|are|am|going to|due|(?:for|to|by|until) \w+day)\b|'(?:ll|m|re)\b")
# Periods are stored in the search index, so this must not change with `textlib.sentences`.
_SENTENCE_END = re.compile(r"[.!?\n]")
_STEPS = {"last": -1, "this": 0, "next": 1}

# Most texts have none of these hints, and skip the full patterns, which take ten times as long.
_RELATIVE_HINTS = ("day", "week", "fortnight", "month", "year")
_DATE_HINT = re.compile(rf"19\d\d|20\d\d|\b{_MONTH}")
_MAX_PERIODS = 8


def find_in_query(query: str, today: date, years: range) -> list[Period]:
    """Find the periods that a query asks about. A date without a year is in each of `years`."""
    dates, rest = _find_dates(_fold(query), _ANY_YEAR)
    found = _find_relative(rest, today)
    for parts in dates:
        found += _build_periods(parts, years)
    return found


def find_mentioned(text: str, said_on: date) -> list[Period]:
    """Find the periods that a text is about. A date without a year is the nearest such date."""
    dates, rest = _find_dates(_fold(text), _STATED_YEAR)
    found = _find_relative(rest, said_on)
    for parts in dates:
        options = _build_periods(parts, range(said_on.year - 1, said_on.year + 2))
        if parts.get("lead") in {"last", "since"}:
            options = [each for each in options if each[0] < said_on.replace(day=1)]
        elif parts.get("lead") in {"next", "until"}:
            options = [each for each in options if each[0] > said_on]
        if options:
            found.append(min(options, key=lambda each: max(each[0] - said_on, said_on - each[1])))
    return list(dict.fromkeys(found))


def find_relative(text: str, said_on: date) -> list[Period]:
    """Find the periods, such as "last week", that depend on when the text was said."""
    return _find_relative(_find_dates(_fold(text), _STATED_YEAR)[1], said_on)


def remove_day_names(text: str) -> str:
    """Return the text in lower case, without words such as "tomorrow"."""
    return _NAMED_DAY.sub(" ", _fold(text))


def _fold(text: str) -> str:
    return text.lower().replace("’", "'")


def _find_dates(text: str, year: re.Pattern[str]) -> tuple[list[dict[str, str]], str]:
    """Return the parts of each calendar date, and the text without the dates and their weekdays."""
    if not _DATE_HINT.search(text):
        return [], text
    found = []
    for form in (*_DATES, year):
        found += [match.groupdict() for match in form.finditer(text)][:_MAX_PERIODS]
        text = form.sub("\0", text)
    return found, re.sub(r"\b[a-z]+day,? (?:the )?\0", " ", text)


def _build_periods(parts: dict[str, str], years: range) -> list[Period]:
    found = []
    for year in [int(parts["year"])] if parts.get("year") else years:
        with suppress(ValueError):
            found.append(_build_period(year, parts.get("month"), parts.get("day")))
    return found


def _build_period(year: int, month: str | None, day: str | None = None) -> Period:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    number = int(month) if month.isdecimal() else [name[:3] for name in MONTHS].index(month[:3]) + 1
    if day is None:
        return date(year, number, 1), date(year, number, calendar.monthrange(year, number)[1])
    return date(year, number, int(day)), date(year, number, int(day))


def _find_relative(text: str, today: date) -> list[Period]:
    found: dict[Period, None] = {}
    # A day outside the calendar's range ends the search.
    with suppress(OverflowError, ValueError):
        for period in _generate_relative(text, today):
            found[period] = None
            if len(found) == _MAX_PERIODS:
                break
    return list(found)


def _generate_relative(text: str, today: date) -> Iterator[Period]:
    if any(word in text for word in _DAYS_AWAY):
        for match in _NAMED_DAY.finditer(text):
            yield _shift(today, "day", _DAYS_AWAY[match[1]])
    if not any(hint in text for hint in _RELATIVE_HINTS):
        return
    for match in _WEEKDAY.finditer(text):
        if match["lead"] not in {"every", "each"}:
            yield _resolve_weekday(match, today)
    for match in _NAMED_UNIT.finditer(_WEEKDAY.sub(" ", text)):
        yield _shift(today, match[2], _STEPS[match[1]])
    for form, sign in ((_AHEAD, 1), (_AGO, -1)):
        for match in form.finditer(text):
            # "I read it in two days" tells how long it took.
            if sign < 0 or not _is_past(match):
                yield _shift(
                    today, match["unit"], sign * (_COUNTS.get(match["count"]) or int(match["count"]))
                )


def _resolve_weekday(match: re.Match[str], today: date) -> Period:
    days = WEEKDAYS.index(match["name"]) - today.weekday()
    if match["week"]:
        days += 7 * _STEPS[match["week"]]
    elif match["lead"] == "last":
        days = -(-days % 7 or 7)
    elif match["lead"] == "next":
        days = days % 7 or 7
    else:
        days = -(-days % 7) if _is_past(match) else days % 7
    return _shift(today, "day", days)


def _is_past(match: re.Match[str]) -> bool:
    """Return whether the sentence around a match is in the past tense."""
    before = _SENTENCE_END.split(match.string[max(match.start() - 200, 0) : match.end()])[-1]
    sentence = before + _SENTENCE_END.split(match.string[match.end() : match.end() + 200])[0]
    return bool(_PAST.search(sentence)) and not _FUTURE.search(sentence)


def _shift(today: date, unit: str, steps: int) -> Period:
    """Return the whole day, weekend, week, month or year that is `steps` units from today."""
    if unit == "day":
        day = today + timedelta(days=steps)
        return day, day
    if unit == "year":
        return _build_period(today.year + steps, None)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
        return _build_period(year, str(month + 1))
    monday = today + timedelta(days=-today.weekday(), weeks=steps * (2 if unit == "fortnight" else 1))
    return monday + timedelta(days=5 if unit == "weekend" else 0), monday + timedelta(days=6)
