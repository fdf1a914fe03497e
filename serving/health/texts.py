"""Split Markdown into the numbered lines and sentences that the health checks read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from textlib import markdown, sentences
from textlib.markdown import Kind

MAX_SENTENCE_CHARS = 600
_CONTINUATION = re.compile(r"\s*[a-z](?![\w-]*:)")
_DESCRIPTION = re.compile(r"description:\s*[\"']?(.*)")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Text:
    literal: list[Line]
    """Frontmatter and fenced code."""
    prose: list[Line]

    def without(self, other: "Text") -> "Text":
        """Return the lines that `other` lacks. A wrapped sentence stays whole if any of its lines is new."""
        known = {line.text for line in (*other.literal, *other.prose)}
        changed = (
            run for run in _group_wrapped_lines(self.prose) if any(line.text not in known for line in run)
        )
        return Text(
            [line for line in self.literal if line.text not in known],
            [line for run in changed for line in run],
        )

    def said(self) -> Iterator[Line]:
        """Yield each sentence with the line where it starts. Quotations are someone else's: skip them."""
        for number, text in self.literal:
            if described := _DESCRIPTION.match(text):
                yield from _split_sentences(number, described[1].rstrip("\"' "))
        for run in _group_wrapped_lines(line for line in self.prose if not is_quotation(line)):
            lines = [_strip_marker(run[0].text), *(line.text for line in run[1:])]
            yield from _split_sentences(run[0].number, "\n".join(lines))


def read(content: str) -> Text:
    text = Text([], [])
    for number, line in enumerate(markdown.read_lines(content), start=1):
        if line.text.strip() and line.kind not in (Kind.OPENING_FENCE, Kind.CLOSING_FENCE):
            lines = text.literal if line.kind in (Kind.FRONTMATTER, Kind.CODE) else text.prose
            lines.append(Line(number, line.text.rstrip()))
    return text


def _strip_marker(line: str) -> str:
    if heading := markdown.parse_heading(line.lstrip()):
        return heading.text
    item = markdown.LIST_ITEM.match(line)
    return line[item.end() :] if item else line


def is_quotation(line: Line) -> bool:
    return line.text.lstrip().startswith(">")


def _group_wrapped_lines(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Group each line with the lines that continue it."""
    run: list[Line] = []
    for line in lines:
        if run and not (line.number == run[-1].number + 1 and _CONTINUATION.match(line.text)):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _split_sentences(number: int, text: str) -> Iterator[Line]:
    at = 0
    for sentence in sentences.split(text):
        start = text.index(sentence, at)
        number, at = number + text.count("\n", at, start), start
        # A very long sentence is cut up, to bound the time that the checks' patterns take.
        for piece in range(0, len(sentence), MAX_SENTENCE_CHARS):
            yield Line(number, sentence[piece : piece + MAX_SENTENCE_CHARS])
        number, at = number + sentence.count("\n"), start + len(sentence)
