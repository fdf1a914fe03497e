"""Which memories belong to the time that a query asks about."""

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

# People tell of a thing in the days after it, and seldom before.
DAYS_BEFORE, DAYS_AFTER = 2, 7

_DAY = 86_400
_MOST_YEARS = 10
_MOST_WORDS = 40
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Timing:
    timely: Scores
    """1 for a memory that is about the period or was said in it, and less for one said near it."""
    misdated: Flags
    """It shares no more with the query than a word like "tomorrow", by which it meant another day."""
    is_all_asked: bool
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
    subject = _without_relative(query, today)
    if subject == query:
        return Timing(timely, np.zeros(len(timely), np.bool_), is_all_asked=False)
    has_subject = bool(set(terms.words(subject)) - STOP_WORDS)
    misdated = context.has_days & (timely < 1)
    if has_subject:
        misdated &= keywords.match(subject).share == 0
    return Timing(timely, misdated, is_all_asked=not has_subject)


def _without_relative(query: str, today: date) -> str:
    """The query less the words, like "next week", that name a time from today."""
    named = periods.relative(query, today)
    if not named or len(_WORD.findall(query)) > _MOST_WORDS:
        return query

    def keep(word: re.Match[str]) -> str:
        rest = f"{query[: word.start()]}_{query[word.end() :]}"
        return word[0] if periods.relative(rest, today) == named else ""

    return _WORD.sub(keep, query)


def find_periods(query: str, today: date, times: NDArray[np.float64]) -> list[Period]:
    """A date without a year is taken in each year that has memories."""
    first, last = (datetime.fromtimestamp(moment, UTC).year for moment in (times.min(), times.max()))
    last = min(last + 1, max(first, today.year + 1))
    return periods.named_in(query, today, range(first, last + 1)[-_MOST_YEARS:])


def _measure_nearness(times: NDArray[np.float64], start: float, end: float) -> Scores:
    days = np.maximum((start - times) / DAYS_BEFORE, (times - end) / DAYS_AFTER) / _DAY
    distance = days.astype(np.float32)
    return np.exp(-distance.clip(0, 3)) * (distance < 3)


def _to_timestamps(period: Period, zone: tzinfo) -> tuple[float, float]:
    first, last = datetime.combine(period[0], time.min, zone), datetime.combine(period[1], time.max, zone)
    return first.timestamp(), last.timestamp()
