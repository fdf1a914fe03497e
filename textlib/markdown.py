"""Read the structure of Markdown: fenced code, headings, list items and rules.

markdown-it-py decides what is fenced code and what is a heading. It is slow to import, so the hooks must not
import this module.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence, paragraph
from markdown_it.token import Token

from textlib import frontmatter
from textlib.spans import replace_spans
from textlib.syntax import LINE_END

LIST_ITEM = re.compile(r"(\s*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|\Z)")
"""An item's indent and marker. Unlike CommonMark, it accepts `•` and any indent, and not a year."""

_LINE = re.compile(rf"(?!\Z)([^\r\n]*)(?:{LINE_END}|\Z)")
_RULE = re.compile(r"\s*+(?:[-*_]\s*+){3,}+")
_FENCE_MARKS = ("```", "~~~")
# A list and its item are one level each.
_MAX_NESTING = 20
_MAX_FENCE_INDENT = 3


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


class Line(NamedTuple):
    kind: Kind
    text: str
    """Without the line end."""
    start: int
    end: int
    """After the line end."""
    heading: Heading | None = None
    fence_info: str | None = None
    """What follows the backticks or tildes of a line that looks like a fence, even if it is not one here."""

    @property
    def is_fenced(self) -> bool:
        return self.kind in (Kind.OPENING_FENCE, Kind.CODE, Kind.CLOSING_FENCE)


def _read_deep_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a deeply nested block as a paragraph. At its own limit, the parser skips the rest of the text."""
    return state.level >= _MAX_NESTING and paragraph(state, start, end, silent)


def _read_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read fenced code as CommonMark does, except for two things that people type in lists."""
    found = fence(state, start, end, silent)
    if not found or silent or state.line > _find_code_end(state.tokens[-1], start):
        return found
    # The block has no closing fence.
    before = state.src[state.bMarks[start] : state.bMarks[start] + state.tShift[start]]
    if before.strip():
        # An item such as "- ``` is banned" is text.
        state.tokens.pop()
        state.line = start
        return False
    if before and state.line < end and state.sCount[start] <= _MAX_FENCE_INDENT:
        # A line lacks the item's indent. If the block ended there, its closing fence would open another
        # block, which would take in the rest of the file.
        state.tokens.pop()
        item_indent, state.blkIndent = state.blkIndent, 0
        fence(state, start, end, silent)
        state.blkIndent = item_indent
    return True


def _find_code_end(token: Token, first_line: int) -> int:
    """Return the number of the line after a block's code, where its closing fence is if it has one."""
    return first_line + 1 + token.content.count("\n")


def build_parser(rules: list[str]) -> MarkdownIt:
    """Build a parser with markdown-it's `rules`, and those for code, headings, lists and horizontal rules."""
    parser = MarkdownIt("zero", {"maxNesting": _MAX_NESTING + 2})
    parser.enable(["code", "fence", "hr", "list", "heading", *rules])
    parser.block.ruler.at("fence", _read_fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.block.ruler.after("fence", "deep_block", _read_deep_block)
    return parser


# Quotations are read as paragraphs, because the parser's rule for them can take quadratic time.
# The rules for HTML and link definitions are off too: an agent reads those lines like any others.
_PARSER = build_parser([])
_PARSER.core.ruler.enableOnly(["normalize", "block"])
# The parser compiles its rules on first use, which is not thread-safe.
_PARSER.parse("text")


def _parse_line(line: str) -> list[Token]:
    tokens: list[Token] = []
    _PARSER.block.parse(line.rstrip("\r\n"), _PARSER, {}, tokens)
    return tokens


def parse_heading(line: str) -> Heading | None:
    """Parse one line as a heading that starts with `#`. Use `read_lines` where the line may be in code."""
    if not line.lstrip(" ").startswith("#"):
        return None
    tokens = _parse_line(line)
    return Heading(len(tokens[0].markup), tokens[1].content) if tokens[0].type == "heading_open" else None


def _parse_fence_info(line: str) -> str | None:
    line = line.lstrip()
    if not line.startswith(_FENCE_MARKS):
        return None
    token = _parse_line(line)[0]
    return token.info.strip() if token.type == "fence" else None


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def read_lines(text: str, *, is_body: bool = False) -> list[Line]:
    """Classify every line of `text`. With `is_body`, the frontmatter has been removed already."""
    body_start = 0 if is_body else len(text) - len(frontmatter.parse(text).body)
    lines = [Line(Kind.FRONTMATTER, match[1], *match.span()) for match in _LINE.finditer(text, 0, body_start)]
    matches = list(_LINE.finditer(text, body_start))
    # Files that were joined together can have a byte order mark on any line.
    contents = [match[1].lstrip("\ufeff") for match in matches]
    fenced = dict(_find_fenced_lines(contents))
    for number, (match, content) in enumerate(zip(matches, contents, strict=True)):
        kind, fence_info = fenced.get(number) or (Kind.TEXT, _parse_fence_info(content))
        heading = None
        if kind is Kind.TEXT:
            if not content.strip():
                kind = Kind.BLANK
            elif is_rule(content):
                kind = Kind.RULE
            elif heading := parse_heading(content):
                kind = Kind.HEADING
        lines.append(Line(kind, match[1], *match.span(), heading, fence_info))
    return lines


def _find_fenced_lines(lines: list[str]) -> Iterator[tuple[int, tuple[Kind, str | None]]]:
    """Yield the index of each line of a fenced code block, with its kind and its `fence_info`."""
    source = "\n".join(lines) + "\n"
    if not any(mark in source for mark in _FENCE_MARKS):
        return
    for token in _PARSER.parse(source):
        if token.type == "fence" and token.map:
            first, end = token.map
            code_end = _find_code_end(token, first)
            yield first, (Kind.OPENING_FENCE, token.info.strip())
            for number in range(first + 1, code_end):
                yield number, (Kind.CODE, _parse_fence_info(lines[number]))
            if code_end < end:
                yield code_end, (Kind.CLOSING_FENCE, "")


def find_code_blocks(text: str, *, closed_only: bool = False) -> list[tuple[int, int]]:
    """Return the span of each fenced code block: whole lines, with the fences, without the last line end.

    A block that is never closed runs to the end of the text, or at least of its list item.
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


def blank_code_blocks(text: str, *, closed_only: bool = False) -> str:
    """Replace fenced code with as many spaces, so that positions in the result hold for `text`."""
    spans = find_code_blocks(text, closed_only=closed_only)
    return replace_spans(text, [(start, end, " " * (end - start)) for start, end in spans])
