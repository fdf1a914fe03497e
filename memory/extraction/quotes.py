"""Finding a quotation in a text, whatever its case, spacing and quotation marks."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import cache, cached_property

from memory.forgetting import marks
from memory.sessions import passage_splitting

_QUOTATION_MARKS = frozenset("\"'`´‘’‚‛“”„‟«»‹›「」『』ʼ")
_EDGES = " \t\r\n.,;:!?…。！？，\"'“”‘’«»"
# Scripts from Thai on are mostly written without spaces, so a quotation may start or end anywhere.
_LETTER = r"[^\W_\u0e00-\U0010ffff]"
_INSIDE_A_WORD = re.compile(rf"(?<={_LETTER})['’]?{_LETTER}|(?<={_LETTER}['’]){_LETTER}")


@cache
def _fold(character: str) -> str:
    if character.isspace() or character in _QUOTATION_MARKS:
        return ""
    return unicodedata.normalize("NFKD", character).casefold()


class Quotable:
    """A text to search for quotations. Its marks, and any context that a tool injected, never match."""

    def __init__(self, text: str) -> None:
        self._whole = text

    @cached_property
    def _text(self) -> str:
        return marks.ANY.sub("\0", passage_splitting.remove_injected(self._whole))

    @cached_property
    def _folded(self) -> str:
        return "".join(map(_fold, self._text))

    @cached_property
    def _positions(self) -> Sequence[int]:
        """For each character of the folded text, its offset in the original."""
        return array("I", (at for at, character in enumerate(self._text) for _ in _fold(character)))

    def find(self, quote: str) -> str:
        """Return `quote` as the text spells it, or "" if the text does not contain it."""
        if not re.search(r"\w", quote):
            return ""
        # A model tends to end a quotation with a full stop that the writer left out.
        return self._find_exactly(quote) or self._find_exactly(quote.strip(_EDGES))

    def _find_exactly(self, quote: str) -> str:
        wanted = "".join(map(_fold, quote))
        if not wanted or wanted not in self._folded:
            return ""
        for found in re.finditer(re.escape(wanted), self._folded):
            start, end = self._positions[found.start()], self._positions[found.end() - 1] + 1
            cuts_a_word = any(_INSIDE_A_WORD.match(self._text, edge) for edge in (start, end))
            if not cuts_a_word and self._text[start:end] in self._whole:
                return self._text[start:end]
        return ""


def find(text: str, quote: str) -> str:
    return Quotable(text).find(quote)
