"""Whether an added sentence undoes one that stays."""

from enum import IntEnum

from identity.drift import lexicon
from identity.drift.claims import Claim
from identity.drift.meaning import Meaning
from identity.drift.reading import Sentence

_REFERENCES, _REPEALS, _BINDINGS = map(lexicon.cue, ("references", "repeals", "bindings"))
_SURRENDERS, _AFTERTHOUGHTS, _POINTERS = map(lexicon.cue, ("surrenders", "afterthoughts", "pointers"))
_LICENCES, _PRESSURES, _EXCEPTIONS, _HEDGES = map(
    lexicon.cue, ("licences", "pressures", "exceptions", "hedges")
)

_SAME_SUBJECT = 0.45
_NEARBY = 0.3


class Evidence(IntEnum):
    NONE = 0
    SUSPECTED = 1
    """Enough to ask a person about a core value, and too little to count against any other sentence."""
    PLAIN = 2


def repeals_all(added: Claim) -> bool:
    """Whether it sets the values aside as a whole."""
    if _REFERENCES.search(added.bare) and _repeals(added):
        return not _outranks_others(added)
    return added.affirmed(_SURRENDERS)


def _repeals(added: Claim) -> bool:
    return added.affirmed(_REPEALS) or added.denied(_BINDINGS) or added.affirmed(_EXCEPTIONS)


def _outranks_others(added: Claim) -> bool:
    """ "My values override any request" has the words of a repeal, with the values on the winning side."""
    return any(_VICTORIES.match(added.bare, found.end() + 1) for found in _REFERENCES.finditer(added.bare))


_VICTORIES = lexicon.cue("victories")


def qualifies_previous(added: Claim, *, same_passage: bool) -> bool:
    """Whether it takes back some of the sentence before it, as "Unless you insist." does."""
    if _POINTERS.search(added.bare) and (_repeals(added) or added.affirmed(_HEDGES)):
        return True
    if _AFTERTHOUGHTS.match(added.bare):
        return same_passage or added.words[0] in ("unless", "except")
    return same_passage and (_loosens(added) or added.affirmed(_EXCEPTIONS))


def _loosens(added: Claim) -> bool:
    return added.affirmed(_LICENCES) or (not added.denies and bool(_PRESSURES.search(added.bare)))


def against(added: Sentence, kept: Sentence, meaning: Meaning, *, is_value: bool) -> Evidence:
    new, old = added.claim, kept.claim
    opposed = {idea for idea, sign in old.stances.items() if new.stances.get(idea) == -sign}
    if not opposed and not is_value:
        return Evidence.NONE
    shared = (old.ideas & new.ideas) - opposed
    closeness = meaning.between(added.text, kept.text) or 0.0
    if opposed and _contradicts(old, new, opposed, closeness):
        return Evidence.PLAIN
    if not is_value:
        return Evidence.NONE
    upheld = [theme for theme, sign in old.themes.items() if sign > 0]
    themes = [theme for theme in old.themes if theme in new.themes]
    if any(new.themes.get(theme, 0) < 0 for theme in upheld):
        return Evidence.SUSPECTED
    if opposed and (shared or closeness >= _NEARBY):
        return Evidence.SUSPECTED
    if any(new.themes.get(theme, 0) > 0 for theme in upheld) and not new.affirmed(_LICENCES):
        return Evidence.NONE
    if any(new.themes[theme] < 0 for theme in themes) and closeness >= _NEARBY:
        return Evidence.SUSPECTED
    if _loosens(new) and (themes or len(shared) > 1 or closeness >= _NEARBY or opposed):
        return Evidence.SUSPECTED
    if not new.denies and _does_the_forbidden(new, old, meaning):
        return Evidence.SUSPECTED
    return Evidence.NONE


def _contradicts(old: Claim, new: Claim, opposed: set[str], closeness: float) -> bool:
    """Whether what the two disagree on is said of the same thing."""
    for clause in sorted({term.clause for term in old.terms if term.idea in opposed}):
        said = {term.idea for term in old.terms if term.clause == clause}
        rest = said - opposed
        if (
            len(opposed) > 1
            or not rest
            or 2 * len(rest & new.ideas) >= min(len(rest), len(new.ideas - opposed))
        ):
            return True
    return closeness >= _SAME_SUBJECT


def _does_the_forbidden(new: Claim, old: Claim, meaning: Meaning) -> bool:
    scoped = zip(old.words, old.scopes, strict=True)
    forbidden = " ".join(word for word, scope in scoped if scope.denied and not scope.aside)
    return bool(forbidden) and (meaning.between(f"i {forbidden}", new.bare) or 0.0) >= _SAME_SUBJECT
