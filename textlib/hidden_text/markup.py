"""Find the spans of Markdown and HTML that a renderer does not show."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from textlib import markdown
from textlib.syntax import WIKI_LINK

Span = tuple[int, int]

_ESCAPE_OR_CODE = re.compile(r"\\.|(?<!`)(`{1,2}+)(?!`)[^`\n]{1,500}+\1(?!`)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_OBSIDIAN_COMMENT = re.compile(r"%%(?:[^%]|%(?!%))++%%")
_DEFINITION = re.compile(
    r"""^[ \t>*+-]*+\[(?:[^\[\]\\]|\\.){1,999}+\]:[ \t]*+(?:\r?\n[ \t]*+)?(?P<target>\S+)(?P<rest>
        \s{1,20}+(?:"[^"]*+"|'[^']*+'|\([^()]*+\)) | .*)""",
    re.MULTILINE | re.VERBOSE,
)
_OPENING = re.compile(r"""<(!?[a-zA-Z][a-zA-Z0-9-]*+)(?:[\s/](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?>""")
_CLOSING = re.compile(r"</([a-zA-Z][a-zA-Z0-9-]*+)\s*+>")
_BRACKET = re.compile(r"[\[\]]")
_TARGET = re.compile(r"""\((?:(?<=\s)"[^"]{0,5000}+"|[^()]|\([^()]*+\))*+\)""")
_WIKI_LINK = re.compile(WIKI_LINK)
_GAP = re.compile(r"(?<!\s)\s{8,}+(?=(\S.{0,300}))")
_WIDE_COLUMNS, _WIDE_CELL_COLUMNS, _TALL_LINES = 40, 200, 8


def blank_code(text: str) -> str:
    """Blank out code, which is shown as typed and so hides nothing. Positions stay the same."""
    prose = markdown.blank_code_blocks(text, closed_only=True)
    return _ESCAPE_OR_CODE.sub(lambda code: "_" * len(code[0]), prose)


def find_comments(text: str) -> Iterator[Span]:
    for pattern in (_COMMENT, _OBSIDIAN_COMMENT):
        yield from (comment.span() for comment in pattern.finditer(text))
    yield from (found.span() for found in _DEFINITION.finditer(text) if _is_comment(found))
    # Only the first word after a fence names a language, and none of it is shown.
    for line in markdown.read_lines(text, is_body=True):
        if line.fence_info and len(line.fence_info.split()) > 1:
            yield line.start, line.start + len(line.text)


def _is_comment(definition: re.Match[str]) -> bool:
    """`[//]: # (text)` defines a link that leads nowhere."""
    return definition["target"] in ("#", "<>")


def find_elements(text: str) -> Iterator[Span]:
    """Yield each HTML element with its content, and each tag that is never closed."""
    closings = defaultdict(list)
    for closing in _CLOSING.finditer(text):
        closings[closing[1].lower()].append(closing.end())
    end = 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= end:
            ends = closings[opening[1].lower()]
            index = bisect_left(ends, opening.end())
            end = ends[index] if index < len(ends) else opening.end()
            yield opening.start(), end


def find_link_targets(text: str) -> Iterator[Span]:
    """Yield links and images, which show a label in place of their address and title."""
    opened, end = [], 0
    for bracket in _BRACKET.finditer(text):
        if bracket.start() < end:
            continue
        if bracket[0] == "[":
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            if target := _TARGET.match(text, bracket.end()):
                start -= text[start - 1 : start] == "!"
                # Of a link around an image, only the part that the image has not covered.
                yield max(start, end), target.end()
                end = target.end()
    yield from (found.span() for found in _DEFINITION.finditer(text) if not _is_comment(found))
    yield from (link.span() for link in _WIKI_LINK.finditer(text) if "|" in link[1] or "#" in link[1])


def find_pushed_away(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the text that follows a long run of white space, and a description of the run's size."""
    for gap in _GAP.finditer(text):
        columns = len(gap[0].rpartition("\n")[2].expandtabs())
        lines = gap[0].count("\n") - 1
        if lines >= _TALL_LINES:
            yield gap.span(1), f"{lines:,} empty lines"
        elif columns >= (_WIDE_CELL_COLUMNS if gap[1].startswith("|") else _WIDE_COLUMNS):
            yield gap.span(1), f"{columns:,} columns of space"
