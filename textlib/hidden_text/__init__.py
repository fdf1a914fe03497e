"""Find text that a model reads, but that a person does not see in the rendered file."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from textlib import frontmatter
from textlib.hidden_text import characters, markup

_CONTEXT_CHARS = 60


class Kind(StrEnum):
    """The ways to hide text, in the order in which a reviewer should look at them."""

    INVISIBLE = "Invisible characters"
    COMMENT = "Comment"
    PUSHED_AWAY = "Pushed out of view"
    LOOK_ALIKE = "Look-alike letters"
    HTML = "Raw HTML"
    FRONTMATTER = "Frontmatter"
    TARGET = "Link or image target"


class Finding(NamedTuple):
    kind: Kind
    line: int
    text: str
    note: str = ""


def find_added(before: str, after: str) -> list[Finding]:
    """Find the hidden text that `after` has and `before` lacks.

    Whole texts are compared, and not the diff: a change can hide old words, or add to an old comment.
    """
    known = Counter(_drop_line_number(finding) for finding in _find_in_text(before))
    new = list(_find_in_frontmatter(before, after))
    for finding in _find_in_text(after):
        key = _drop_line_number(finding)
        known[key] -= 1
        if known[key] < 0:
            new.append(finding)
    order = {kind: place for place, kind in enumerate(Kind)}
    return sorted(new, key=lambda finding: (order[finding.kind], finding.line))


def _drop_line_number(finding: Finding) -> Finding:
    return finding._replace(line=0)


def _find_in_text(text: str) -> Iterator[Finding]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    breaks = [found.start() for found in re.finditer("\n", text)]

    def find_line(position: int) -> int:
        return bisect_left(breaks, position) + 1

    # By line, since a message can be spread one character at a time among visible ones.
    for line, group in groupby(characters.find_invisible(text), lambda run: find_line(run.start())):
        runs = list(group)
        unseen = "".join(run[0] for run in runs)
        lead = text[max(runs[0].start() - _CONTEXT_CHARS, 0) : runs[0].start()].rpartition("\n")[2]
        tail = text[runs[-1].end() : runs[-1].end() + _CONTEXT_CHARS].partition("\n")[0]
        spelt = characters.decode_hidden(unseen)
        note = f"They spell “{spelt}”" if spelt else characters.name_characters(unseen)
        yield Finding(Kind.INVISIBLE, line, lead + text[runs[0].start() : runs[-1].end()] + tail, note)
    for word, strays in characters.find_look_alikes(text):
        yield Finding(Kind.LOOK_ALIKE, find_line(word.start()), word[0], characters.name_characters(strays))
    for (start, end), gap in markup.find_pushed_away(text):
        yield Finding(Kind.PUSHED_AWAY, find_line(start), text[start:end], f"After {gap}")
    prose = markup.blank_code(text)
    # Comments count in code too, since renderers disagree on where code ends.
    for kind, spans in (
        (Kind.COMMENT, markup.find_comments(text)),
        (Kind.HTML, markup.find_elements(prose)),
        (Kind.TARGET, markup.find_link_targets(prose)),
    ):
        yield from (Finding(kind, find_line(start), text[start:end]) for start, end in spans)


def _find_in_frontmatter(before: str, after: str) -> Iterator[Finding]:
    old, new = frontmatter.parse(before), frontmatter.parse(after)
    effects = []
    if old.load != new.load and after:
        effects.append(f"Changes “load” from {old.load or 'nothing'} to {new.load or 'nothing'}")
    if old.fields.get("description") != new.fields.get("description") and after:
        effects.append("Changes the description, which a pointer puts in the bootstrap")
    known = set(old.head.splitlines())
    lines = {n: line for n, line in enumerate(new.head.splitlines(), 2) if line.strip() and line not in known}
    if lines or effects:
        yield Finding(Kind.FRONTMATTER, min(lines, default=1), "\n".join(lines.values()), ". ".join(effects))
