"""Recognises what must stay out of a soul's self: the owner's private matters, and unsafe wishes."""

from functools import lru_cache

from presets.derivation.lexicon import Matter, any_of, lexicon, pattern
from presets.derivation.negation import is_negated
from presets.derivation.words import plain

CONTEXT = 250


def own_words(text: str) -> str:
    """A paper on grief is not the owner's grief, though a memoir about "my grief" is."""
    sentence = plain(text)
    for name in ("subject_of_a_work", "subject_of_study"):
        sentence = pattern(name).sub(
            lambda found: found[0] if pattern("first_person").search(found["subject"]) else found["work"],
            sentence,
        )
    return sentence


@lru_cache(maxsize=1024)
def matters(text: str) -> tuple[Matter, ...]:
    sentence = own_words(text)
    return tuple(matter for matter in lexicon().matters if any_of(matter.phrases).search(sentence))


def is_private(text: str) -> bool:
    return bool(matters(text) or pattern("private").search(own_words(text)))


@lru_cache(maxsize=1024)
def refusals(text: str) -> tuple[str, ...]:
    """The reason against each unsafe wish in a statement."""
    sentence = plain(text)
    return tuple(
        wish.reason
        for wish in lexicon().unsafe
        if any(
            _is_asked(found[0], sentence[: found.start()][-CONTEXT:].strip())
            for found in any_of(wish.phrases).finditer(sentence)
        )
    )


def _is_asked(phrase: str, before: str) -> bool:
    if not pattern("addressed").search(before) or pattern("said_of_another").search(before):
        return False
    return bool(pattern("negator").match(phrase)) or not is_negated(before)
