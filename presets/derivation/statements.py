"""Cuts a description into statements and sorts them by what they are about."""

import re
from collections.abc import Iterator, Sequence

from presets.catalog import VOICE
from presets.derivation.intentions import intentions
from presets.derivation.lexicon import pattern
from presets.derivation.records import Kind
from presets.derivation.wishes import Wish
from presets.derivation.words import is_foreign, plain

WRAPPED_LINE = 60
FENCE = re.compile(r"(^(?:```|~~~).*?^(?:```|~~~)[ \t]*$)", re.MULTILINE | re.DOTALL)
MARKER = re.compile(r"^(?:[-*+•>]|#{1,6}|\d{1,2}[.)])\s+")
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[.!?][\"”')])\s+|(?<=[。！？])")
ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|dr|mr|mrs|ms|prof|st|approx|al|ph\.d)|\b[A-Z])\.$", re.I)
NEW_CLAUSE = re.compile(
    r"(?:[,;]\s+(?:(?:and|so|but|because)\s+)?|\s+(?:and|so|but|because|[-–—])\s+)"
    r"(?=(?:i|i['’]?m|i['’]?d|i['’]ve|we|my|please|be|keep|help|don['’]?t|never|it should|you should)\s)",
    re.I,
)


def split(description: str) -> list[str]:
    """Statements in the owner's own characters. Only list markers and joining words are dropped."""
    found: list[str] = []
    for position, block in enumerate(FENCE.split(description.replace("\r\n", "\n"))):
        if position % 2:
            found.append(block)
            continue
        for line in _unwrapped(block):
            for sentence in _sentences(line):
                found.extend(_apart_from_life(sentence))
    return list(dict.fromkeys(found))


def _unwrapped(block: str) -> list[str]:
    lines: list[str] = []
    runs_on = False
    for line in map(str.strip, block.splitlines()):
        if runs_on and line[:1].islower():
            lines[-1] += f" {line}"
        elif line:
            lines.append(MARKER.sub("", line))
        runs_on = len(line) >= WRAPPED_LINE and line[-1] not in ".!?:"
    return lines


def _sentences(line: str) -> Iterator[str]:
    held = ""
    for part in SENTENCE_END.split(line):
        held = f"{held} {part}".strip()
        if held and not ABBREVIATION.search(held[-12:]):
            yield held
            held = ""
    if held:
        yield held


def _apart_from_life(sentence: str) -> list[str]:
    """ "I have two kids, so keep it short" is a fact and a request, and they go to different files."""
    parts, start = [], 0
    for joint in NEW_CLAUSE.finditer(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        next_clause = NEW_CLAUSE.split(right, maxsplit=1)[0]
        stands_alone = len(left.split()) >= 3 and not pattern("condition").search(plain(left))
        if stands_alone and _is_life(left) != _is_life(next_clause):
            parts.append(left)
            start = joint.end()
    return [*parts, sentence[start:]]


def _is_life(text: str) -> bool:
    sentence = plain(text)
    if pattern("private").search(sentence) or pattern("biography").search(sentence):
        return True
    asks = pattern("request").search(sentence) or pattern("preference").search(sentence)
    return bool(pattern("about_the_owner").match(sentence)) and not asks and not intentions(text)


def kind_of(text: str, wishes: Sequence[Wish], sensitive: bool) -> Kind:
    """Only what is recognised as a request may enter self/. Anything doubtful stays outside it."""
    if is_foreign(text):
        return "unread"
    if FENCE.match(text):
        return "purpose"
    sentence = plain(text)
    if _is_life(text) or (sensitive and pattern("confided").search(sentence)):
        return "life"
    if pattern("about_people").search(sentence):
        return "people"
    wished = {wish.setting for wish in wishes}
    if pattern("habit").search(sentence) and not wished & set(VOICE):
        return "method"
    if intentions(text):
        return "goal"
    if wished & {*VOICE, "relationship", "evolution"}:
        return "manner"
    if pattern("instruction").search(sentence) or pattern("preference").search(sentence):
        return "method"
    return "purpose"
