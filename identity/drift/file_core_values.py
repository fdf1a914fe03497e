"""The core values of one file, and how they carry over to its next revision. Uses no database."""

from __future__ import annotations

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
    """List the owner's quotations as the 0.2.0 wizard wrote them: in quotation marks, or on several lines.

    The quoted job is neither, so it is left out.
    """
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
class FileMarks:
    """The passages of one file that are marked as core values, and those that the owner unmarked."""

    path: str = ""
    marked: dict[str, str] = field(default_factory=dict)
    """Maps each value's latest wording to the wording that was affirmed, or first marked."""
    unmarked: frozenset[str] = frozenset()
    lost: frozenset[str] = frozenset()
    """Values that the file no longer holds. They stay marked in case their words return."""
    quotes: tuple[str, ...] = ()
    """Quotations of the owner that are neither marked nor unmarked yet."""

    def __bool__(self) -> bool:
        return bool(self.marked or self.unmarked or self.quotes)

    @property
    def held(self) -> list[str]:
        """The values that the file holds."""
        return [value for value in self.marked if value not in self.lost]

    def follow(self, old: Sequence[str], path: str, content: str) -> FileMarks:
        """Carry these marks from a text with the passages `old` over to the next text, `content`."""
        marked, unmarked, new = dict[str, str](), set[str](), list[str]()
        if self.marked or self.unmarked:
            new = list_passages(content)
            by_words = {blocks.normalise_text(passage): passage for passage in new}
            successors = lineage.find_successors(old, new, [*self.marked, *self.unmarked])
            for value, first in self.marked.items():
                same = by_words.get(blocks.normalise_text(value))
                restored = first not in self.unmarked and by_words.get(blocks.normalise_text(first))
                exact = same or restored
                for successor in [exact] if exact else successors.get(value, [value]):
                    marked.setdefault(successor, first)
            for passage in self.unmarked:
                unmarked.add(
                    by_words.get(blocks.normalise_text(passage)) or successors.get(passage, [passage])[0]
                )
            unmarked -= marked.keys()
        lost = marked.keys() - set(new)
        for value in default_core_values.list_default_values(content, path):
            if value not in unmarked:
                marked.setdefault(value, value)
        quotes = _list_quotes(content) if path in _QUOTING_FILES else []
        unanswered = tuple(quote for quote in quotes if quote not in marked and quote not in unmarked)
        followed = FileMarks(path, marked, frozenset(unmarked), frozenset(lost), unanswered)
        if paths.is_private(self.path) and not paths.is_private(path):
            # Drop the wordings that the file had only while it was private, so that they stay private.
            return replace(followed.as_affirmed(), unmarked=followed.unmarked.intersection(new))
        return followed

    def as_affirmed(self) -> FileMarks:
        """Return the marks as affirming leaves them: in their current wording, and without lost values."""
        return replace(self, marked={value: value for value in self.held}, lost=frozenset())


def load_stored_marks(
    path: str, content: str, marked: Iterable[Sequence[str]], unmarked: Iterable[str]
) -> FileMarks:
    """Load stored marks. Release 0.2.0 stored passages in a slightly different form.

    It kept `>` markers and a heading's closing `#` marks, and left out struck-through text.
    """
    passages = list_passages(content)
    now = {_normalise_for_matching(passage): passage for passage in passages}
    known = set(passages)

    def respell(passage: str) -> str:
        return passage if passage in known else now.get(_normalise_for_matching(passage), passage)

    pairs = {respell(value): respell(first) if first == value else first for value, first in marked}
    return FileMarks(path, pairs, frozenset(map(respell, unmarked))).follow(passages, path, content)


def _normalise_for_matching(passage: str) -> str:
    words = [word for word in STRUCK.sub("", passage).split() if word != ">"]
    if words and not words[-1].strip("#"):
        words.pop()
    return " ".join(words) or passage
