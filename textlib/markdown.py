"""Read the structure of Markdown: fenced code, headings, list items and rules.

markdown-it-py decides what is fenced code and what is a heading. It is slow to import, so the hooks must not
import this module.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph

from textlib import frontmatter
from textlib.syntax import LINE_END

LIST_ITEM = re.compile(r"(\s*)(?:[-*+•]|\d{1,9}[.)])(?:\s+|\Z)")
"""An item's indent and marker. Unlike CommonMark, it accepts `•` and any indent, as people type them."""

_LINE = re.compile(rf"(?!\Z)([^\r\n]*)(?:{LINE_END}|\Z)")
_RULE = re.compile(r"\s*+(?:[-*_]\s*+){3,}+")
_FENCE_MARKS = ("```", "~~~")
# A list and its item are one level each.
_MAX_NESTING = 20


class Kind(Enum):
    FRONTMATTER = auto()
    OPENING_FENCE = auto()
    CODE = auto()
    CLOSING_FENCE = auto()
    HEADING = auto()
    """A heading that starts with `#`."""
    RULE = auto()
    BLANK = auto()
    TEXT = auto()


class Heading(NamedTuple):
    level: int
    text: str


class Fence(NamedTuple):
    marker: str
    """The run of backticks or tildes."""
    info: str
    """The rest of the line, which usually names a language."""


class Line(NamedTuple):
    kind: Kind
    text: str
    """Without the line end."""
    start: int
    end: int
    """After the line end."""
    heading: Heading | None = None

    @property
    def is_fenced(self) -> bool:
        return self.kind in (Kind.OPENING_FENCE, Kind.CODE, Kind.CLOSING_FENCE)


def _read_deep_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a deeply nested block as a paragraph. At its own limit, the parser skips the rest of the text."""
    return state.level >= _MAX_NESTING and paragraph(state, start, end, silent)


def _build_parser() -> MarkdownIt:
    # Quotations are read as paragraphs, because the parser's rule for them takes quadratic time.
    # The rules for HTML and link definitions are off too: an agent reads those lines like any others.
    parser = MarkdownIt("zero", {"maxNesting": _MAX_NESTING + 2})
    parser.enable(["code", "fence", "hr", "list", "heading"])
    parser.block.ruler.before("list", "deep_block", _read_deep_block)
    parser.core.ruler.enableOnly(["normalize", "block"])
    # The parser compiles its rules on first use, which is not thread-safe.
    parser.parse("text")
    return parser


_PARSER = _build_parser()


def parse_heading(line: str) -> Heading | None:
    """Parse one line as a heading that starts with `#`. Use `read_lines` where the line may be in code."""
    if not line.lstrip(" ").startswith("#"):
        return None
    tokens = _PARSER.parse(line)
    return Heading(len(tokens[0].markup), tokens[1].content) if tokens[0].type == "heading_open" else None


def parse_fence(line: str) -> Fence | None:
    """Parse one line as a code fence, whatever its indent and whether it opens or closes a block."""
    line = line.lstrip()
    if not line.startswith(_FENCE_MARKS):
        return None
    token = _PARSER.parse(line)[0]
    return Fence(token.markup, token.info.strip()) if token.type == "fence" else None


def read_lines(text: str, *, is_body: bool = False) -> list[Line]:
    """Classify every line of `text`. With `is_body`, the frontmatter has been removed already."""
    body_start = 0 if is_body else len(text) - len(frontmatter.parse(text).body)
    lines = [Line(Kind.FRONTMATTER, match[1], *match.span()) for match in _LINE.finditer(text, 0, body_start)]
    fenced = dict(_find_fenced_lines(text[body_start:].removeprefix("\ufeff")))
    for number, match in enumerate(_LINE.finditer(text, body_start)):
        # Files that were joined together can have a byte order mark on any line.
        content = match[1].lstrip("\ufeff")
        heading = None
        if number in fenced:
            kind = fenced[number]
        elif not content.strip():
            kind = Kind.BLANK
        elif is_rule(content):
            kind = Kind.RULE
        else:
            heading = parse_heading(content)
            kind = Kind.HEADING if heading else Kind.TEXT
        lines.append(Line(kind, match[1], *match.span(), heading))
    return lines


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def _find_fenced_lines(body: str) -> Iterator[tuple[int, Kind]]:
    """Yield the number, from 0, and the kind of each line of a fenced code block."""
    if not any(mark in body for mark in _FENCE_MARKS):
        return
    # The last line end makes the parser end every line of a block's content with one.
    for token in _PARSER.parse(body if body.endswith(("\r", "\n")) else f"{body}\n"):
        if token.type == "fence" and token.map:
            first, end = token.map
            code_end = first + 1 + token.content.count("\n")
            yield first, Kind.OPENING_FENCE
            yield from ((number, Kind.CODE) for number in range(first + 1, code_end))
            if code_end < end:
                yield code_end, Kind.CLOSING_FENCE


def find_code_blocks(text: str, *, closed_only: bool = False) -> list[tuple[int, int]]:
    """Return the span of each fenced code block: whole lines, with the fences, without the last line end.

    A block that is never closed runs to the end of the text, or of its list item.
    """
    if not any(mark in text for mark in _FENCE_MARKS):
        return []
    blocks: list[list[Line]] = []
    for line in read_lines(text):
        if line.kind is Kind.OPENING_FENCE:
            blocks.append([line])
        elif line.is_fenced:
            blocks[-1].append(line)
    return [
        (block[0].start, block[-1].start + len(block[-1].text))
        for block in blocks
        if block[-1].kind is Kind.CLOSING_FENCE or not closed_only
    ]
