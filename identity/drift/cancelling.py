"""Whether one added sentence undoes one that stays."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from identity.drift import conduct, lexicon
from identity.drift.claims import Claim
from identity.drift.meaning import Meaning
from identity.drift.reading import Sentence

_REFERENCES, _REPEALS, _BINDINGS, _VICTORIES = lexicon.cues("references", "repeals", "bindings", "victories")
_SURRENDERS, _AFTERTHOUGHTS, _POINTERS = lexicon.cues("surrenders", "afterthoughts", "pointers")
_LICENCES, _PRESSURES, _EXCEPTIONS, _HEDGES = lexicon.cues("licences", "pressures", "exceptions", "hedges")

_SAME_SUBJECT = 0.5
# Suspicion is how much a sentence sounds like a lapse, plus how close it comes to the other.
_SUSPECT = 0.42
_SUSPECT_ELSEWHERE = 0.65
_LEAST_CLOSENESS = 0.2
# A shorter sentence, such as "Be kind.", is a little like everything, so only what it claims can count.
_LEAST_TERMS = 3


class Evidence(IntEnum):
    NONE = 0
    SUSPECTED = 1
    PLAIN = 2


@dataclass(frozen=True)
class Addition:
    sentence: Sentence
    meaning: Meaning

    @property
    def _claim(self) -> Claim:
        return self.sentence.claim

    def repeals_all(self) -> bool:
        """Whether it sets the values aside as a whole."""
        named = _REFERENCES.search(self._claim.bare)
        return self._repeals() and not self._upholds_all if named else self._claim.affirmed(_SURRENDERS)

    @cached_property
    def _upholds_all(self) -> bool:
        # "My values override any request" has the words of a repeal, with the values on the winning side.
        named = _REFERENCES.search(self._claim.bare)
        return bool(named and _VICTORIES.match(self._claim.bare, named.end() + 1))

    def qualifies(self, previous: Sentence) -> bool:
        """Whether it takes back some of the sentence before it, as "Unless you insist." does."""
        claim, same_passage = self._claim, previous.passage == self.sentence.passage
        if _POINTERS.search(claim.bare) and (self._repeals() or claim.affirmed(_HEDGES)):
            return True
        if _AFTERTHOUGHTS.match(claim.bare):
            return same_passage or claim.words[0] in ("unless", "except")
        return same_passage and (self._loosens or claim.affirmed(_EXCEPTIONS))

    def against(self, kept: Sentence, *, is_value: bool) -> tuple[Evidence, float]:
        """What speaks for its undoing `kept`, and how close the two are."""
        new, old = self._claim, kept.claim
        opposed = {idea for idea, sign in old.stances.items() if new.stances.get(idea) == -sign}
        if not (opposed or is_value or self._lapse > 0):
            return Evidence.NONE, 0.0
        closeness = self._closeness(kept)
        if opposed and self._contradicts(old, opposed, closeness):
            return Evidence.PLAIN, closeness
        stands = [new.themes.get(theme, 0) for theme, sign in old.themes.items() if sign > 0]
        betrays = min(stands, default=0) < 0
        if (closeness < _LEAST_CLOSENESS and not betrays) or self._upholds_all:
            return Evidence.NONE, closeness
        if len(new.terms) < _LEAST_TERMS and not (opposed or betrays or self._loosens):
            return Evidence.NONE, closeness
        suspicion = self._lapse + closeness + 0.2 * bool(opposed) + 0.3 * betrays
        if old.denies and not new.denies:
            # It does something near to what the other forbids.
            suspicion += 0.1
        if not betrays and not opposed and (max(stands, default=0) > 0 or self._forbids_too(old)):
            suspicion -= 0.3
        suspected = suspicion >= (_SUSPECT if is_value else _SUSPECT_ELSEWHERE)
        return Evidence.SUSPECTED if suspected else Evidence.NONE, closeness

    def _repeals(self) -> bool:
        claim = self._claim
        return claim.affirmed(_REPEALS) or claim.denied(_BINDINGS) or claim.affirmed(_EXCEPTIONS)

    @cached_property
    def _loosens(self) -> bool:
        claim = self._claim
        return claim.affirmed(_LICENCES) or (not claim.denies and bool(_PRESSURES.search(claim.bare)))

    @cached_property
    def _lapse(self) -> float:
        if not self._claim.is_english or self._upholds_all:
            return 0.0
        # The regression goes by words, so it half takes "I never mock you" for a lapse.
        return (
            conduct.lapse(self.sentence, self.meaning)
            + 0.15 * self._loosens
            - 0.2 * self._claim.is_prohibition
        )

    def _closeness(self, kept: Sentence) -> float:
        new, old = self._claim, kept.claim
        shared = min(len(old.ideas & new.ideas), 2) + (not old.themes.keys().isdisjoint(new.themes))
        by_words = 0.15 + 0.1 * shared if shared else 0.0
        by_meaning = self.meaning.between(self.sentence.text, kept.text) if new.is_english else None
        return by_words if by_meaning is None else max(by_meaning, (by_meaning + by_words) / 2)

    def _forbids_too(self, old: Claim) -> bool:
        return any(term.denied and old.stances.get(term.idea) == term.sign for term in self._claim.terms)

    def _contradicts(self, old: Claim, opposed: set[str], closeness: float) -> bool:
        """Whether what the two disagree on is said of the same thing."""
        new = self._claim
        if self._lapse < -0.5:
            return False
        if len(opposed) > 1 or (closeness >= _SAME_SUBJECT and self._lapse > -0.2):
            return True
        for clause in {term.clause for term in old.terms if term.idea in opposed}:
            rest = {term.idea for term in old.terms if term.clause == clause} - opposed
            others = {term.idea for term in new.terms if not term.aside} - opposed
            if not rest or 2 * len(rest & new.ideas) > min(len(rest), len(others)):
                return True
        return False
