"""Split an imported note into headings, list items and paragraphs, keeping their lines as written."""

import re
from dataclasses import dataclass
from typing import Literal

from textlib import markdown

Kind = Literal["heading", "item", "paragraph", "break"]
# Chinese and Japanese headings are often written with no space after the `#`.
_UNSPACED_HEADING = re.compile(r"( {0,3}#{1,6})([^\x00-\x7f].*)")
# Hermes separates its memories with `§`.
_SEPARATOR = re.compile(r"={3,}|§")


@dataclass
class Block:
    kind: Kind
    lines: list[str]
    level: int = 0
    """A heading's depth, or how far an item is indented."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def read_blocks(body: str) -> list[Block]:
    """Split a note's body into blocks. An item includes what is nested in it, and code is never split."""
    found: list[Block] = []
    current, after_blank = None, False
    for line in markdown.read_lines(body, is_body=True):
        text, bare = line.text, line.text.strip()
        if current and line.kind in (markdown.Kind.CODE, markdown.Kind.CLOSING_FENCE):
            current.lines.append(text)
            continue
        if not bare:
            after_blank = True
            continue
        item = markdown.LIST_ITEM.match(text)
        indent = len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip())
        if heading := line.heading or _parse_unspaced_heading(text):
            found.append(Block("heading", [heading.text], heading.level))
            current = None
        elif line.kind is markdown.Kind.RULE or _SEPARATOR.fullmatch(bare):
            if bare[0] == "=" and current and not after_blank and len(current.lines) == 1:
                current.kind, current.level = "heading", 1
            else:
                found.append(Block("break", [bare]))
            current = None
        elif current and current.kind == "item" and indent > current.level + 1:
            current.lines += ["", text] if after_blank else [text]
        elif current and not item and not after_blank:
            current.lines.append(text)
        else:
            current = Block("item" if item else "paragraph", [text], indent)
            found.append(current)
        after_blank = False
    return found


def _parse_unspaced_heading(line: str) -> markdown.Heading | None:
    match = _UNSPACED_HEADING.match(line)
    return markdown.parse_heading(f"{match[1]} {match[2]}") if match else None
