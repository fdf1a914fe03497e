"""Score memories by how well they match the dates that a query names."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo

import numpy as np
from numpy.typing import NDArray

from memory.search import periods
from memory.search.context import Context, Flags
from memory.search.keywords import Keywords, Scores
from memory.search.periods import Period
from textlib import terms
from textlib.english import STOP_WORDS

# People mention an event in the days after it, and seldom before.
DAYS_BEFORE, DAYS_AFTER = 2, 7

_DAY_SECONDS = 86_400
_MAX_YEARS = 10
_MAX_WORDS = 40
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Timing:
    timely: Scores
    """1 for a memory that is about the period or was said in it, and less for one said near it."""
    misdated: Flags
    """Whether a memory shares only a word like "tomorrow" with the query, and meant another day by it."""
    is_date_only: bool
    """The query has no subject besides its time."""


def find_timing(query: str, context: Context, keywords: Keywords, today: date, zone: tzinfo) -> Timing | None:
    asked = find_periods(query, today, context.times)
    if not asked:
        return None
    timely = np.zeros(len(context.ids), np.float32)
    dated = np.flatnonzero(context.has_days)
    firsts, lasts = context.days[dated].T
    for first, last in asked:
        near = _measure_nearness(context.times, *_to_timestamps((first, last), zone))
        # What was said today is not about tomorrow.
        np.maximum(timely, near == 1 if first > today else near, out=timely)
        start, end = first.toordinal(), last.toordinal()
        # "This year" says little of any one day in it.
        about = (firsts <= end) & (lasts >= start) & (lasts - firsts <= max(end - start, 6))
        timely[dated[about.any(axis=0)]] = 1
    subject = _strip_relative_dates(query, today)
    if subject == query:
        return Timing(timely, np.zeros(len(timely), np.bool_), is_date_only=False)
    has_subject = bool(set(terms.split_words(subject)) - STOP_WORDS)
    misdated = context.has_days & (timely < 1)
    if has_subject:
        misdated &= keywords.match(subject).share == 0
    return Timing(timely, misdated, is_date_only=not has_subject)


def _strip_relative_dates(query: str, today: date) -> str:
    """Remove the words, like "next week", that name a time relative to today."""
    named = periods.find_relative(query, today)
    if not named or len(_WORD.findall(query)) > _MAX_WORDS:
        return query

    def keep(word: re.Match[str]) -> str:
        rest = f"{query[: word.start()]}_{query[word.end() :]}"
        return word[0] if periods.find_relative(rest, today) == named else ""

    return _WORD.sub(keep, query)


def find_periods(query: str, today: date, times: NDArray[np.float64]) -> list[Period]:
    """List the periods that the query names.

    A date without a year is taken in each year that has memories.
    """
    first, last = (datetime.fromtimestamp(moment, UTC).year for moment in (times.min(), times.max()))
    last = min(last + 1, max(first, today.year + 1))
    return periods.find_in_query(query, today, range(first, last + 1)[-_MAX_YEARS:])


def _measure_nearness(times: NDArray[np.float64], start: float, end: float) -> Scores:
    days = np.maximum((start - times) / DAYS_BEFORE, (times - end) / DAYS_AFTER) / _DAY_SECONDS
    distance = days.astype(np.float32)
    return np.exp(-distance.clip(0, 3)) * (distance < 3)


def _to_timestamps(period: Period, zone: tzinfo) -> tuple[float, float]:
    first, last = datetime.combine(period[0], time.min, zone), datetime.combine(period[1], time.max, zone)
    return first.timestamp(), last.timestamp()
