"""Tell whether one text repeats another word for word."""

import re
import unicodedata
from collections.abc import Iterator

# About six English words, or eight Chinese characters.
_RUN_BYTES = 32
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+")


class Quotations:
    """The word sequences that `text` has and `known` lacks, to compare with possible sources."""

    def __init__(self, text: str, known: str = "") -> None:
        self._text, self._known = _split_words(text), _split_words(known)
        self._runs = set(_find_runs(self._text)) - set(_find_runs(self._known))

    def has_part_of(self, source: str) -> bool:
        return not self._runs.isdisjoint(_find_runs(_split_words(source)))

    def has_all_of(self, source: str) -> bool:
        """Tell whether the text quotes all of `source`, which may be too short for `has_part_of`."""
        whole, text, known = (
            b" %s " % b" ".join(words) for words in (_split_words(source), self._text, self._known)
        )
        return bool(whole.strip()) and whole in text and whole not in known


def _split_words(text: str) -> list[bytes]:
    return [word.encode() for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def _find_runs(words: list[bytes]) -> Iterator[bytes]:
    joined, start = b" ".join(words), 0
    for word in words:
        if start + _RUN_BYTES <= len(joined):
            yield joined[start : start + _RUN_BYTES]
        start += len(word) + 1
