"""Split a self-file into headings, paragraphs and list items, each with the headings and markup around it.

Stored core-value marks hold the text of these blocks, so a change here can stop them matching.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from textlib import markdown
from textlib.markdown import Kind

# Unlike `markdown.LIST_ITEM`, this takes a year for an item's number, as stored core-value marks did.
_BULLET = re.compile(r"(\s*)(?:[-*+•]|\d{1,9}[.)])(?:\s+|\Z)")
_QUOTE = re.compile(r"\s*(?:>\s?)+")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})\s*")
_BOLD_LINE = re.compile(r" {0,3}(\*\*|__)((?:(?!\1).){1,120})\1[:：]?\s*")
_SENTENCE_ENDS = tuple(".!。！।")
_BOLD_LEVEL = 7
_ENCLOSING = re.compile(r"<!--|-->|%%|~~|<(/?)([a-zA-Z][\w-]*+)[^<>]{0,500}+>")
_CLOSED_BY = {"<!--": "-->", "%%": "%%", "~~": "~~"}
_ENCLOSURES = {"<!--": "comment", "%%": "comment", "~~": "strike"}
_ENCLOSURES |= dict.fromkeys(["<s>", "<del>", "<strike>"], "strike")
_EMPHASIS = re.compile(
    r"`[^`]{1,500}`"
    r"|(?<![A-Za-z0-9*\\])(\*{1,3})(?![\s*])([^*]++)(?<![\s\\])\1(?![A-Za-z0-9*])"
    r"|(?<![\w\\])(_{1,3})(?![\s_])([^_]++)(?<![\s\\])\3(?!\w)"
)
# Thai, Chinese and Japanese are written without spaces, so one between their letters is only a line break.
_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_WRAPPED = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")


@dataclass
class Block:
    text: str
    """On one line, without the marker of a list item, heading or quotation."""
    start: int
    end: int
    """The span of the block's lines in the file."""
    level: int = 0
    """A heading's level, or 0 for other blocks."""
    indent: int | None = None
    """A list item's indent, or None for other blocks."""
    is_title: bool = False
    """A first-level heading that opens the file."""
    quoted: bool = False
    fenced: bool = False
    headings: tuple["Block", ...] = field(default=(), repr=False)
    """The headings above the block, the outermost first."""
    introductions: tuple[str, ...] = ()
    """For a list item: the line ending in a colon that opens its list, and the items that it is nested in."""
    enclosures: tuple[str, ...] = ()
    """"comment", "strike" or "element" for each one that an earlier block opens around this block."""


def normalise_text(text: str) -> str:
    """Normalise text, so that differences in emphasis and line breaks do not count."""
    # Twice, because emphasis can be nested.
    for _ in range(2):
        text = _EMPHASIS.sub(lambda found: found[2] or found[4] or found[0], text)
    return _WRAPPED.sub("", unicodedata.normalize("NFC", " ".join(text.split())))


@lru_cache(maxsize=32)
def read(content: str) -> tuple[Block, ...]:
    """Return the blocks of a file's body. They are cached, so callers must not change them."""
    found = _split_blocks(content)
    _set_headings(found)
    _set_introductions(found)
    _set_enclosures(found)
    return tuple(found)


def _split_blocks(content: str) -> list[Block]:
    found: list[tuple[Block, list[str]]] = []
    is_open = False
    for line in markdown.read_lines(content):
        if line.kind is Kind.FRONTMATTER:
            continue
        if line.fence_info is not None and line.kind is not Kind.CODE:
            is_open = False
            if len(line.fence_info.split()) > 1:
                # This is more than the name of a language, and the agent reads it.
                found.append((Block("", line.start, line.end, fenced=True), [line.fence_info]))
            continue
        last, lines = found[-1] if is_open else (None, [])
        if last and _UNDERLINE.fullmatch(line.text) and _may_be_underlined(last, lines):
            last.level = 1 if "=" in line.text else 2
            last.end = line.end
            is_open = False
            continue
        block = Block("", line.start, line.end, fenced=line.is_fenced)
        text = _read_line(block, line)
        if last and text and not block.level and block.indent is None and block.quoted <= last.quoted:
            last.end = block.end
            lines.append(text)
            continue
        if text:
            found.append((block, [text]))
        is_open = bool(text) and not block.level
    for block, lines in found:
        block.text = " ".join(" ".join(lines).split())
    return [block for block, _ in found]


def _may_be_underlined(block: Block, lines: Sequence[str]) -> bool:
    is_paragraph = block.indent is None and not block.quoted and not block.fenced
    return is_paragraph and len(lines) == 1 and not lines[0].endswith(_SENTENCE_ENDS)


def _read_line(block: Block, line: markdown.Line) -> str:
    """Set the block's level, indent and `quoted` from the line's markers, and return the line's text."""
    if line.heading:
        block.level = line.heading.level
        return line.heading.text.strip() or "#"
    text = line.text.lstrip("\ufeff")
    if quote := _QUOTE.match(text):
        block.quoted, text = True, text[quote.end() :]
    if markdown.is_rule(text):
        return ""
    if bullet := _BULLET.match(text):
        block.indent = len(bullet[1].expandtabs(4))
        return text[bullet.end() :].strip()
    if not block.quoted and not block.fenced:
        bold = _BOLD_LINE.fullmatch(text)
        # A bold line counts as a heading, unless it is indented and so continues a list item.
        if bold and not bold[2].endswith(_SENTENCE_ENDS) and not text[0].isspace():
            block.level = _BOLD_LEVEL
    return text.strip()


def _set_headings(blocks: Sequence[Block]) -> None:
    above: tuple[Block, ...] = ()
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.level == _BOLD_LEVEL and (following is None or following.level):
            block.level = 0
        if block.level:
            above = tuple(heading for heading in above if heading.level < block.level)
        block.headings, block.is_title = above, block.level == 1 and block is blocks[0]
        if block.level:
            above = (*above, block)


def _set_introductions(blocks: Sequence[Block]) -> None:
    opening: tuple[str, ...] = ()
    parents: list[tuple[int, str]] = []
    for block in blocks:
        if block.indent is None:
            parents = []
            if block.level:
                opening = ()
            elif block.text.rstrip("*_").endswith((":", "：")):
                opening = (block.text,)
        else:
            parents = [parent for parent in parents if parent[0] + 2 <= block.indent]
            block.introductions = (*opening, *(text for _, text in parents))
            parents.append((block.indent, block.text))


def _set_enclosures(blocks: Sequence[Block]) -> None:
    steps: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for mark, first, last in _find_spans(blocks):
        kind = _ENCLOSURES.get(mark, "element")
        steps[first + 1].append((kind, 1))
        steps[last + 1].append((kind, -1))
    depths = dict.fromkeys(["comment", "strike", "element"], 0)
    for number, block in enumerate(blocks):
        for kind, step in steps.get(number, ()):
            depths[kind] += step
        block.enclosures = tuple(kind for kind, depth in depths.items() for _ in range(min(depth, 9)))


def _find_spans(blocks: Sequence[Block]) -> Iterator[tuple[str, int, int]]:
    """Yield each opening mark, with the numbers of the blocks in which it opens and closes."""
    opened: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for number, block in enumerate(blocks):
        for found in () if block.fenced else _ENCLOSING.finditer(block.text):
            mark = f"<{found[2].lower()}>" if found[2] else "<!--" if found[0] == "-->" else found[0]
            closes = bool(found[1]) or found[0] == _CLOSED_BY.get(mark)
            if closes and opened[mark]:
                # Comments do not nest: one end closes them all.
                while opened[mark]:
                    yield mark, opened[mark].pop()[0], number
                    if found[2]:
                        break
            elif not found[1] and found[0] != "-->":
                # In the middle of a list item, a mark that never closes is just something that was typed.
                opened[mark].append((number, block.indent is None or not found.start()))
    for mark in opened.keys() & _ENCLOSURES.keys():
        yield from ((mark, first, len(blocks)) for first, runs_on in opened[mark] if runs_on)
