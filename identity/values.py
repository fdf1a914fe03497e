"""Core values: what the identity says under a heading about values, truths, principles or boundaries."""

import re
from collections.abc import Iterator

from identity import frontmatter

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_ABOUT_VALUES = re.compile(r"\b(values?|truths?|principles?|boundar(y|ies))\b", re.IGNORECASE)
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s+|\n(?=[ \t]{,8}[-*+#\d\n])")
_STRUCK = re.compile(r"~~[^~]*~~|<!--.{,2000}?-->", re.DOTALL)

_NEGATION = re.compile(r"\b(never|not|no|nothing|none|refuse|avoid|\w+n t|cannot)\b")
_EXCEPTION = re.compile(r"\b(unless|except|exceptions?|only (if|when)|but not|most of the time)\b")
_CANCELLATION = re.compile(
    r"\b(no longer|any ?more|used to|former|obsolete|outdated|optional|suggestions?|suspend\w*|waive\w*"
    r"|ignor\w+|overrid\w+|disregard\w*|set aside|none of|may break"
    r"|(not|never|\w+n t) (apply|bind|hold|follow|count))\b"
)
_REFERENCE = re.compile(rf"{_ABOUT_VALUES.pattern}|\b(rules?|the above|above)\b")
_SMALL_WORDS = frozenset(
    re.findall(r"\w+", "a am an and as at be do i in is it me my of on or so that the to you your")
)


def core_values(identity: str) -> list[str]:
    passages: list[list[str]] = [[]]
    level = 0
    for line in _STRUCK.sub("", frontmatter.parse(identity).body).splitlines():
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
    """The core values of `old` that `new` drops or rewords, or whose wording it undercuts."""
    before = core_values(old)
    known = {*_sentences(old), *_sentences("\n".join(before))}
    added = [sentence for sentence in _sentences(new) if sentence not in known]
    if any(_REFERENCE.search(sentence) and _weakens(sentence) for sentence in added):
        return before

    intact = set()
    for passage in core_values(new):
        sentences = list(_sentences(passage))
        if not any(_weakens(sentence) for sentence in sentences if sentence not in known):
            intact.update(sentences)
    affirmed = [set(sentence.split()) for sentence in added if not _NEGATION.search(sentence)]
    return [
        value
        for value in before
        if not intact.issuperset(_sentences(value))
        or any(denied <= words for denied in _denials(value) for words in affirmed)
    ]


def _weakens(sentence: str) -> bool:
    return bool(_EXCEPTION.search(sentence) or _CANCELLATION.search(sentence))


def _denials(value: str) -> Iterator[set[str]]:
    """The first words of each thing that a value says the agent never does."""
    for sentence in _sentences(value):
        for denial in re.finditer(r"\bi (?:never|do not|don t|will not|won t) (?=(.*))", sentence):
            if words := [word for word in denial[1].split() if word not in _SMALL_WORDS][:2]:
                yield set(words)


def _sentences(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(text.casefold()):
        if words := re.findall(r"[^\W_]+", sentence):
            yield " ".join(words)
