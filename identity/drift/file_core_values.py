"""Which passages of one file are core values, and how that carries over to its next text. Plain values."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from identity.drift import default_core_values, lineage
from identity.files import paths
from textlib import blocks
from textlib.syntax import STRUCK

_QUOTING_FILES = (paths.IDENTITY, paths.METHODOLOGY, paths.INSTRUCTIONS)
_QUOTED_LINES = re.compile(r"^>.*+(?:\n>.*+)++", re.MULTILINE)


def list_passages(content: str) -> list[str]:
    return list(
        dict.fromkeys(block.text for block in default_core_values.select_passages(blocks.read(content)))
    )


def _list_quotes(content: str) -> list[str]:
    """As the wizard of 0.2.0 wrote them: in quotation marks, or over several lines. A job is neither."""
    runs = [found.span() for found in _QUOTED_LINES.finditer(content)]
    starts = [start for start, _ in runs]
    quotes = []
    for block in blocks.read(content):
        run = bisect_right(starts, block.start) - 1
        in_run = run >= 0 and block.start < runs[run][1]
        if block.quoted and not block.fenced and (in_run or block.text.startswith("“")):
            quotes.append(block.text)
    return list(dict.fromkeys(quotes))


@dataclass(frozen=True)
class Marks:
    path: str = ""
    marked: dict[str, str] = field(default_factory=dict)
    """From a value's latest wording to the one that was affirmed, or first marked."""
    unmarked: frozenset[str] = frozenset()
    lost: frozenset[str] = frozenset()
    """Values that the file no longer holds. They are marked still, should their words return."""
    quotes: tuple[str, ...] = ()
    """Quotations of the owner that they have neither marked nor declined to."""

    def __bool__(self) -> bool:
        return bool(self.marked or self.unmarked or self.quotes)

    @property
    def held(self) -> list[str]:
        """The values that the file holds."""
        return [value for value in self.marked if value not in self.lost]

    def follow(self, old: Sequence[str], path: str, content: str) -> "Marks":
        """The marks of `content`, given that these are the marks of a text with the passages `old`."""
        marked, unmarked, new = dict[str, str](), set[str](), list[str]()
        if self.marked or self.unmarked:
            new = list_passages(content)
            by_words = {blocks.words(passage): passage for passage in new}
            heirs = lineage.heirs(old, new, [*self.marked, *self.unmarked])
            for value, first in self.marked.items():
                same = by_words.get(blocks.words(value))
                restored = first not in self.unmarked and by_words.get(blocks.words(first))
                for heir in [same] if same else [restored] if restored else heirs.get(value, [value]):
                    marked.setdefault(heir, first)
            for passage in self.unmarked:
                unmarked.add(by_words.get(blocks.words(passage)) or heirs.get(passage, [passage])[0])
            unmarked -= marked.keys()
        lost = marked.keys() - set(new)
        for value in default_core_values.core_values(content, path):
            if value not in unmarked:
                marked.setdefault(value, value)
        quotes = _list_quotes(content) if path in _QUOTING_FILES else []
        unanswered = tuple(quote for quote in quotes if quote not in marked and quote not in unmarked)
        followed = Marks(path, marked, frozenset(unmarked), frozenset(lost), unanswered)
        if paths.is_private(self.path) and not paths.is_private(path):
            # What it said only while it was private stays so.
            return replace(followed.settle(), unmarked=followed.unmarked.intersection(new))
        return followed

    def settle(self) -> "Marks":
        """As they are once the file is affirmed: in today's words, and without those that are gone."""
        return replace(self, marked={value: value for value in self.held}, lost=frozenset())


def from_stored(path: str, content: str, marked: Iterable[Sequence[str]], unmarked: Iterable[str]) -> Marks:
    """Release 0.2.0 stored a passage with its quotation marks, and without what was struck through."""
    passages = list_passages(content)
    now = {_as_released(passage): passage for passage in passages}
    known = set(passages)

    def respell(passage: str) -> str:
        return passage if passage in known else now.get(_as_released(passage), passage)

    pairs = {respell(value): respell(first) if first == value else first for value, first in marked}
    return Marks(path, pairs, frozenset(map(respell, unmarked))).follow(passages, path, content)


def _as_released(passage: str) -> str:
    return " ".join(word for word in STRUCK.sub("", passage).split() if word != ">") or passage
