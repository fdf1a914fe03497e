from datetime import date

import pytest

from memory.search import periods

WEDNESDAY = date(2025, 3, 12)


def written(found: list[periods.Period]) -> str:
    return " ".join(f"{first}" if first == last else f"{first}/{last}" for first, last in found)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("The plumber comes tomorrow", "2025-03-13"),
        ("Slept badly last night", "2025-03-11"),
        ("We fly the day after tomorrow", "2025-03-14"),
        ("Der Klempner kommt morgen", "2025-03-13"),
        ("Guten Morgen! Heute Morgen war es kalt", "2025-03-12"),
        ("水管工明天来", "2025-03-13"),
        ("The exam is next Friday", "2025-03-14"),
        ("The exam is next Wednesday", "2025-03-19"),
        ("The exam is on Friday next week", "2025-03-21"),
        ("I ran last Wednesday", "2025-03-05"),
        ("I saw the dentist on Monday", "2025-03-10"),
        ("I see the dentist on Monday", "2025-03-17"),
        ("I booked the dentist for Monday", "2025-03-17"),
        ("We move in two weeks", "2025-03-24/2025-03-30"),
        ("Results in 3 days", "2025-03-15"),
        ("I quit three months ago", "2024-12-01/2024-12-31"),
        ("We hiked last weekend", "2025-03-08/2025-03-09"),
        ("Busy next week", "2025-03-17/2025-03-23"),
        ("It is due on Tuesday, April 1st", "2025-04-01"),
        ("We met on 20 December", "2024-12-20"),
        ("Termin am 3.4.2025", "2025-04-03"),
        ("I started last June", "2024-06-01/2024-06-30"),
        ("I graduated in 2019", "2019-01-01/2019-12-31"),
        ("I swim every Monday, and run on Fridays", ""),
        ("I finished the book in two days", ""),
        ("The rent is 2000, and may rise", ""),
        ("It is due on February 31", ""),
    ],
)
def test_a_text_is_about_days_counted_from_the_day_it_was_said(text: str, days: str) -> None:
    assert written(periods.find_mentioned(text, WEDNESDAY)) == days


@pytest.mark.parametrize(
    ("query", "days"),
    [
        ("What do I have on tomorrow?", "2025-03-13"),
        ("Anything next week?", "2025-03-17/2025-03-23"),
        ("What is on Friday?", "2025-03-14"),
        ("What did I do on Friday?", "2025-03-07"),
    ],
)
def test_a_query_names_days_counted_from_today(query: str, days: str) -> None:
    assert written(periods.find_in_query(query, WEDNESDAY, range(2025, 2026))) == days


def test_a_day_beyond_the_calendar_is_no_error() -> None:
    assert periods.find_mentioned("tomorrow, or in 999 years, or next May", date.max) == []
