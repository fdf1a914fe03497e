"""Cuts a description into statements and sorts them by what they are about."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from presets.catalog import VOICE
from presets.derivation.cautions import is_private, refusals
from presets.derivation.intentions import intentions
from presets.derivation.lexicon import pattern, word_list
from presets.derivation.records import Kind
from presets.derivation.wishes import Wish, stated
from presets.derivation.words import FULL_STOP, forms, is_foreign, plain

WRAPPED_LINE = 60
MOST_CLAUSES = 12
NAME = re.compile(r"(?<=[a-z,] )(?!English|British|American|Markdown)[A-Z][a-z]+|\d{3}|\S@\S")
FENCE = re.compile(r"(^(?:```|~~~).*?^(?:```|~~~)[ \t]*$)", re.MULTILINE | re.DOTALL)
MARKER = re.compile(r"^(?:[-*+•>]|#{1,6}|\d{1,2}[.)])\s+")
SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[.!?][\"”')])\s+|(?<=[。！？])")
FINISHED = re.compile(rf"(?:[^.]|{FULL_STOP})$", re.I)
SAME_SUBJECT = re.compile(r"\s+and\s+(?:never|always|don['’]?t|keep|want|need|help|tell)\b", re.I)
NEW_CLAUSE = re.compile(
    r"(?:[,;]\s+(?:(?:and|so|but|because)\s+)?|\s+(?:and|so|but|because|since|[-–—])\s+)"
    r"(?=(?:i|i['’]?m|i['’]?d|i['’]ve|we|my|please|be|keep|always|tell|lie|flatter|diagnose"
    r"|help|want|need|would like|don['’]?t|never|it should|you should)\s)",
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
                found.extend(_parted(sentence))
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
        if held and FINISHED.search(held[-12:]):
            yield held
            held = ""
    if held:
        yield held


def _parted(sentence: str) -> list[str]:
    """Parts "I have two kids, so keep it short" into a fact and a request, which go to different files."""
    parts, start = [], 0
    for joint in islice(NEW_CLAUSE.finditer(sentence), MOST_CLAUSES):
        left, right = (
            sentence[start : joint.start()],
            NEW_CLAUSE.split(sentence[joint.end() :], maxsplit=1)[0],
        )
        if len(left.split()) < 2 or pattern("condition").search(plain(left)):
            continue
        if SAME_SUBJECT.match(sentence, joint.start()) and pattern("said_of_another").search(plain(left)):
            continue
        if _belong_apart(left, right) or _belong_apart(right, left):
            parts.append(left)
            start = joint.end()
    parts.append(sentence[start:])
    # In "I get discouraged, so keep an eye on that" the wish needs both halves.
    in_parts = {wish.setting for part in parts for wish in stated(part)}
    return parts if in_parts >= {wish.setting for wish in stated(sentence)} else [sentence]


def _belong_apart(one: str, other: str) -> bool:
    if refusals(one):
        return not refusals(other) and (_asks(other) or _is_life(other))
    return _is_life(one) and _asks(other)


def _is_personal(text: str) -> bool:
    return is_private(text) or bool(pattern("biography").search(plain(text)))


def _asks(text: str) -> bool:
    sentence = plain(text)
    asks = any(pattern(name).search(sentence) for name in ("request", "preference", "instruction"))
    return not _is_personal(text) and (asks or bool(stated(text) or intentions(text)))


def _is_life(text: str) -> bool:
    return _is_personal(text) or (bool(pattern("about_the_owner").match(plain(text))) and not _asks(text))


def kind_of(text: str, wishes: Sequence[Wish], sensitive: bool) -> Kind:
    """Only what is recognised as a request may enter self/. Anything doubtful stays outside it."""
    if FENCE.match(text):
        return "purpose"
    if is_foreign(text):
        return "unread"
    if refusals(text) and not (is_private(text) and re.search(r"\b(?:i|my)\b", plain(text))):
        return "overruled"
    if _is_life(text) or (sensitive and pattern("confided").search(plain(text))):
        return "life"
    kind = _request(text, {wish.setting for wish in wishes})
    if kind in ("manner", "method", "people") and _has_particulars(text):
        return "goal" if intentions(text) else "purpose"
    return kind


def _request(text: str, wished: set[str]) -> Kind:
    sentence = plain(text)
    if pattern("about_people").search(sentence):
        return "people"
    if pattern("habit").search(sentence) and not wished & set(VOICE):
        return "method"
    if intentions(text):
        return "goal"
    if wished & {*VOICE, "evolution"}:
        return "manner"
    if "relationship" in wished and not re.search(r"\b(?:for|about|on)\b", sentence):
        return "manner"
    if pattern("instruction").search(sentence) or pattern("preference").search(sentence):
        return "method"
    return "purpose"


def _has_particulars(text: str) -> bool:
    """A name, a date or "my biopsy" makes a request part of the owner's life as well."""
    sentence = plain(text)
    owned = re.findall(r"\b(?:my|our) (?:own )?(\w+)", sentence)
    return bool(
        NAME.search(text)
        or pattern("errand").search(sentence)
        or re.search(r"\b(?:him|his|her)\b", sentence)
        or any(not forms(thing) & word_list("working_things") for thing in owned)
    )


def is_request(text: str) -> bool:
    sentence = plain(text)
    asks = any(pattern(name).search(sentence) for name in ("request", "instruction", "setting_out"))
    return asks or bool(intentions(text))


def is_plain_request(text: str) -> bool:
    """Short, a request or a bare topic, and with nothing personal in it: fit to quote in a goal's title."""
    sentence = plain(text)
    if (
        not 2 <= len(text.split()) <= 20
        or len(text) > 150
        or "\n" in text
        or re.search(r"[\[\]{}<>#*`]", text)
    ):
        return False
    if re.search(r"\b(?:them|it|this|that)\b", sentence) or pattern("said_of_another").match(
        sentence.partition(" ,")[0]
    ):
        return False
    is_topic = not text.endswith((".", "?", "!")) or bool(re.match(r"(?:an?|some\w+) ", sentence))
    return (is_topic or is_request(text)) and not pattern("errand").search(sentence)
