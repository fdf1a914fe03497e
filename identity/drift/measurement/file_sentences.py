"""Split a file into the sentences that drift is measured on."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from identity.files import roles
from textlib import blocks, frontmatter, sentences

_STRUCK = re.compile(r"~~[^~]*~~|<!--.*?(?:-->|\Z)")
_FORMATTING = re.compile(r"[\s*_`]")
_MAX_SENTENCE_CHARS = 600


class FileText(NamedTuple):
    path: str
    content: str

    @property
    def loads_whole(self) -> bool:
        return roles.get_role(self.path).load_with(frontmatter.parse(self.content).load) == roles.Load.WHOLE


class Sentence(NamedTuple):
    text: str
    key: str
    """Equal for two sentences that differ only in white space or Markdown emphasis."""
    block: int | None
    is_heading: bool = False
    is_struck: bool = False
    """Struck through or commented out."""


def list_sentences(text: FileText) -> list[Sentence]:
    if roles.get_role(text.path).load is roles.Load.NEVER:
        return []
    description = " ".join(frontmatter.parse(text.content).fields.get("description", "").split())
    found = [
        Sentence(sentence, _make_key(sentence, False), None) for _, sentence in split_sentences(description)
    ]
    for number, block in enumerate(blocks.read(text.content)):
        enclosed = not {"comment", "strike"}.isdisjoint(block.enclosures)
        blanked = _STRUCK.sub(lambda struck: "\0" * len(struck[0]), block.text)
        for start, sentence in split_sentences(block.text):
            is_struck = enclosed or "\0" in blanked[start : start + len(sentence)]
            found.append(
                Sentence(sentence, _make_key(sentence, is_struck), number, bool(block.level), is_struck)
            )
    return found


def _make_key(sentence: str, is_struck: bool) -> str:
    return "~" * is_struck + unicodedata.normalize("NFC", _FORMATTING.sub("", sentence))


def split_sentences(text: str) -> Iterator[tuple[int, str]]:
    """Yield each sentence with its offset."""
    for start, end in sentences.find_line_spans(text, markdown=True):
        while start < end:
            cut = _find_cut(text, start, end)
            if piece := text[start:cut].strip():
                yield start, piece
            start = cut


def _find_cut(text: str, start: int, end: int) -> int:
    """Cut text that has no full stops, because comparing two sentences is quadratic in their length."""
    limit = start + _MAX_SENTENCE_CHARS
    if end <= limit:
        return end
    space = text.rfind(" ", start + 1, limit)
    return space if space > 0 else limit
