"""Markdown as headings, list items and paragraphs, in one pass."""

import re
from dataclasses import dataclass
from typing import Literal

from textlib.syntax import LINE_END

Kind = Literal["heading", "item", "paragraph", "break"]
ITEM = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|(?=[^\x00-\x7f]))(.*)")
_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_RULE = re.compile(r"-{3,}|\*{3,}|_{3,}|={3,}|§")


@dataclass
class Block:
    kind: Kind
    lines: list[str]
    level: int = 0
    """A heading's depth, or how far an item is indented."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def blocks(body: str) -> list[Block]:
    """An item comes with all that is nested under it, and fenced code stays in one piece."""
    found: list[Block] = []
    current, fence, after_blank = None, "", False
    for line in re.split(LINE_END, body):
        bare, item = line.strip(), ITEM.match(line)
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        if fence and current:
            current.lines.append(line)
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
            continue
        if not bare:
            after_blank = True
            continue
        if heading := _HEADING.match(line):
            found.append(Block("heading", [heading[2]], len(heading[1])))
            current = None
        elif _RULE.fullmatch(bare):
            if bare[0] == "=" and current and not after_blank and len(current.lines) == 1:
                current.kind, current.level = "heading", 1
            else:
                found.append(Block("break", [bare]))
            current = None
        elif current and current.kind == "item" and indent > current.level + 1:
            current.lines += ["", line] if after_blank else [line]
        elif current and not item and not after_blank:
            current.lines.append(line)
        else:
            current = Block("item" if item else "paragraph", [line], indent)
            found.append(current)
        if opening := _FENCE.match(line):
            fence = opening[1] if current else ""
        after_blank = False
    return found
