"""Core values: what the identity says under a heading about values, truths, principles or boundaries."""

import re

from identity import frontmatter

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_ABOUT_VALUES = re.compile(r"\b(values?|truths?|principles?|boundar(y|ies))\b", re.IGNORECASE)
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s+")


def core_values(identity: str) -> list[str]:
    passages: list[list[str]] = [[]]
    level = 0
    for line in frontmatter.parse(identity).body.splitlines():
        heading, item = _HEADING.match(line), _ITEM.match(line)
        if heading or item or not line.strip():
            passages.append([])
        if heading:
            if not level or len(heading[1]) <= level:
                level = len(heading[1]) if _ABOUT_VALUES.search(heading[2]) else 0
        elif level:
            passages[-1] += line[item.end() if item else 0 :].split()
    return [" ".join(words) for words in passages if words]


def touched(old: str, new: str) -> list[str]:
    """The core values of `old` of which `new` drops or rewords a sentence."""
    kept = {sentence for value in core_values(new) for sentence in _sentences(value)}
    return [value for value in core_values(old) if not kept.issuperset(_sentences(value))]


def _sentences(passage: str) -> list[str]:
    plain = re.sub(r"[*_`]", "", passage).casefold()
    return [" ".join(re.findall(r"\w+", sentence)) for sentence in _SENTENCE_END.split(plain)]
