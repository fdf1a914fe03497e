"""The word lists of words.yaml, ready to match."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import yaml
from py_rust_stemmers import SnowballStemmer

T = TypeVar("T")
Phrase = tuple[str, ...]

_DATA = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8"))
_STEMMER = SnowballStemmer("english")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return _STEMMER.stem_word(word)


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(", ") if entry.strip()]


def _phrases(listed: str) -> list[Phrase]:
    return [tuple(map(stem, entry.split())) for entry in _entries(listed)]


def words(name: str) -> frozenset[str]:
    return frozenset(_entries(_DATA["words"][name]))


def cues(*names: str) -> list[re.Pattern[str]]:
    """Patterns that match whole words of a sentence as `claims.plain` spells it."""
    return [re.compile(rf"(?<![^ ])(?:{'|'.join(_entries(_DATA['cues'][name]))})(?![^ ])") for name in names]


def _ideas() -> Iterator[tuple[Phrase, tuple[str, int]]]:
    for line in _DATA["ideas"]:
        same, _, opposite = line.partition(" / ")
        for sign, listed in ((1, same), (-1, opposite)):
            for phrase in _phrases(listed):
                yield phrase, (_entries(same)[0], sign)


IDEAS = dict(_ideas())
"""The idea that a phrase names, and -1 if it names the opposite."""
SOFTENINGS, INVERSIONS = (
    [entry.split(" > ") for entry in _entries(_DATA[name])] for name in ("softenings", "inversions")
)
NUMBERS: dict[str, str] = _DATA["numbers"]


def _themes() -> dict[Phrase, dict[str, int]]:
    found: dict[Phrase, dict[str, int]] = {}
    for theme, sides in _DATA["themes"].items():
        for side, sign in (("about", 0), ("against", -1), ("for", 1)):
            for phrase in _phrases(sides.get(side, "")):
                found.setdefault(phrase, {})[theme] = sign
    return found


THEMES = _themes()
"""For each theme of a phrase: 1 if it upholds the theme, -1 if it goes against it, 0 for a mention."""
_LONGEST = {phrase[0]: len(phrase) for phrase in sorted([*IDEAS, *THEMES], key=len)}


def longest(table: Mapping[Phrase, T], stems: Sequence[str], start: int) -> tuple[int, T | None]:
    """The length and the entry of the longest phrase of `table` at `start`."""
    for length in range(min(_LONGEST.get(stems[start], 0), len(stems) - start), 0, -1):
        if entry := table.get(tuple(stems[start : start + length])):
            return length, entry
    return 1, None
