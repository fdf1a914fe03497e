"""Rules that flag two memories as possible duplicates or a conflict. They never change a memory."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from memory.extraction import names
from memory.models import Finding
from textlib import english, terms

Kind = Finding.Kind

SAME_SUBJECT = 0.6
SAME_WORDS = 0.7
SAME_MEANING = 0.9

_NEGATION = re.compile(
    rf"\b(?:{'|'.join(english.NEGATIONS)}|(?:stopped|quit)(?= \w+ing)"
    r"|nicht|keine?n?|pas|jamais|nunca|nao|не|нет)\b|[不没沒않]|ない|ません"
)
_FILLER = names.FUNCTION_WORDS | {"longer", "anymore", "any", "more", "currently", "ne"}
_SYNONYMS = {
    **{word: str(number) for word, number in english.NUMBER_WORDS.items()},
    **dict.fromkeys(("moved", "relocated", "reside", "resides", "based"), "live"),
    # Not stemmed, so that they are still recognised as dates.
    **{word: word for word in names.DATE_WORDS},
}
_BEFORE_A_PLACE = re.compile(r"\b(?:in|at|to|from|for|near|on|en|a|à|nach|в)(?: the)? \Z")
_STATEMENT = re.compile(r"(.+?) (?:is|are) (.+)", re.DOTALL)


class Suspicion(NamedTuple):
    kind: str
    reason: str


@dataclass(frozen=True)
class _Claim:
    negated: bool
    numbers: frozenset[str]
    places: frozenset[str]
    subjects: frozenset[str]
    rest: frozenset[str]
    attribute: frozenset[str]
    value: frozenset[str]


def compare(first: str, second: str, likeness: float) -> Suspicion | None:
    """Return what is suspect about two texts, if anything. `likeness` is search's similarity, 0 to 1."""
    a, b = _parse_claim(first), _parse_claim(second)
    if len(a.attribute) > 1 and a.attribute == b.attribute and _differ(a.value, b.value):
        return Suspicion(Kind.CONFLICT, "They give one thing two values.")
    # A capital is no proof of a name, so the other text may have the same word without one.
    if a.subjects - b.subjects - b.rest and b.subjects - a.subjects - a.rest:
        return None
    overlap = _measure_overlap(a.rest | a.subjects, b.rest | b.subjects)
    if overlap >= SAME_SUBJECT or likeness >= SAME_MEANING:
        if _differ(a.places, b.places):
            return Suspicion(Kind.CONFLICT, "They name different places.")
        if _differ(a.numbers, b.numbers):
            return Suspicion(Kind.CONFLICT, "They give different numbers or dates.")
        if a.negated != b.negated:
            return Suspicion(Kind.CONFLICT, "One denies what the other says.")
    if overlap >= SAME_WORDS:
        return Suspicion(Kind.DUPLICATE, "They use nearly the same words.")
    if likeness >= SAME_MEANING:
        return Suspicion(Kind.DUPLICATE, "They are very close in meaning.")
    return None


def _parse_claim(text: str) -> _Claim:
    places: set[str] = set()
    subjects: set[str] = set()
    for name in names.find(text):
        is_place = _BEFORE_A_PLACE.search(text, max(name.start - 12, 0), name.start)
        if is_place or name.sure or not name.start:
            (places if is_place else subjects).update(_extract_terms(name.text))
    all_terms = _extract_terms(text)
    numbers = {term for term in all_terms if term[0].isdigit() or term in names.DATE_WORDS}
    statement = _STATEMENT.match(text)
    return _Claim(
        negated=bool(_NEGATION.search(_normalise(text))),
        numbers=frozenset(numbers),
        places=frozenset(places),
        subjects=frozenset(subjects),
        rest=all_terms - numbers - places - subjects,
        attribute=_extract_terms(statement[1]) if statement else frozenset(),
        value=_extract_terms(statement[2]) if statement else frozenset(),
    )


def _normalise(text: str) -> str:
    return english.expand_contractions(names.fold(text))


def _extract_terms(text: str) -> frozenset[str]:
    words = names.split_words(_NEGATION.sub(" ", _normalise(text)))
    return frozenset(_SYNONYMS.get(word) or terms.stem(word) for word in words if word not in _FILLER)


def _measure_overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / max(len(a | b), 1)


def _differ(a: frozenset[str], b: frozenset[str]) -> bool:
    """Return whether each set has a term that the other lacks, so that neither merely adds a detail."""
    return bool(a - b and b - a)
