"""What a sentence affirms and denies, as far as its words tell."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from identity.drift import lexicon

SMALL, INTENSIFIERS, NEGATORS = map(lexicon.words, ("small", "intensifiers", "negators"))
RANKINGS, ASIDES = map(lexicon.words, ("rankings", "asides"))
_SUBJECTS, _REFUSALS, _CONTRASTS = map(lexicon.words, ("subjects", "refusals", "contrasts"))
_PREFERENCES, _ENGLISH, _FOREIGN = map(lexicon.words, ("preferences", "english", "foreign"))
GRAMMAR = SMALL | INTENSIFIERS | NEGATORS | RANKINGS | ASIDES | _REFUSALS | _CONTRASTS | {",", ";"}
(_EMPHASIS,) = lexicon.cues("emphasis")

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"ない|ませ|[{_UNSPACED}]|\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0e31-\u0e4e])+|[,;<>≤≥%$€£]"
)
_PROHIBITION = re.compile(r"(?:\S+ ){0,2}never\b|(?:\S+ )?(?:do not|no longer)\b")
_BREAK = re.compile(r"[:()—–。]|[.!?](?!\w)| -+ ")
_SPELT_OUT = {
    "won't": "will not",
    "can't": "can not",
    "cannot": "can not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "'d": " would",
    "'ve": " have",
    "it's": "it is",
    "that's": "that is",
    "'s": "",
    "&": " and ",
    "instead of": "rather than",
    "under no circumstances": "never",
    "at no point": "never",
    "would sooner": "would rather",
    "no one": "nobody",
    "steer clear of": "avoid",
    "dont": "do not",
}
_SHORTHAND = re.compile(rf"(?:{'|'.join(_SPELT_OUT)})(?!\w)")


class Term(NamedTuple):
    idea: str
    sign: int
    """-1 if it is denied or names the idea's opposite, and 1 if both or neither."""
    word: str
    denied: bool
    pointed: bool
    """Whether its sign is meant: "never invent a source" is against inventing, and not against sources."""
    aside: bool
    """In a condition or a reason."""
    clause: int


class _Scope(NamedTuple):
    denied: bool
    aside: bool
    clause: int


def plain(text: str) -> str:
    """The words and pauses of `text`, in lower case with a space between them."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    text = _BREAK.sub(";", _SHORTHAND.sub(lambda found: _SPELT_OUT[found[0]], text))
    return " ".join(_TOKEN.findall(text)).strip(" ;,")


@dataclass(frozen=True)
class Claim:
    plain: str

    @cached_property
    def bare(self) -> str:
        """Without what is said only for emphasis."""
        return " ".join(_EMPHASIS.sub("", self.plain).split()).strip(" ;,")

    @cached_property
    def words(self) -> list[str]:
        return self.bare.split()

    @cached_property
    def is_english(self) -> bool:
        known = not _ENGLISH.isdisjoint(self.words) or any((stem,) in lexicon.IDEAS for stem in self.stems)
        return (
            known
            and _FOREIGN.isdisjoint(self.words)
            and sum(map(str.isascii, self.words)) > len(self.words) / 2
        )

    @cached_property
    def stems(self) -> list[str]:
        return [lexicon.stem(word) for word in self.words]

    @cached_property
    def scopes(self) -> list[_Scope]:
        return list(_scopes(self.words))

    @cached_property
    def terms(self) -> list[Term]:
        found, skip, leads = [], 0, True
        for place, (word, scope) in enumerate(zip(self.words, self.scopes, strict=True)):
            leads = leads or word in (",", "or", "nor") or scope != self.scopes[place - 1]
            if place < skip:
                continue
            length, entry = lexicon.longest(lexicon.IDEAS, self.stems, place)
            if word in GRAMMAR and length == 1:
                continue
            idea, sign = entry or (lexicon.NUMBERS.get(word, self.stems[place]), 1)
            pointed = leads or not scope.denied or sign < 0
            said = " ".join(self.words[place : place + length])
            found.append(Term(idea, -sign if scope.denied else sign, said, scope.denied, pointed, *scope[1:]))
            skip, leads = place + length, False
        return found

    @cached_property
    def ideas(self) -> frozenset[str]:
        return frozenset(term.idea for term in self.terms)

    @cached_property
    def stances(self) -> dict[str, int]:
        """The ideas that its main clauses are for (1) or against (-1)."""
        signs = {(term.idea, term.sign) for term in self.terms if term.pointed and not term.aside}
        return {idea: sign for idea, sign in signs if (idea, -sign) not in signs}

    @cached_property
    def themes(self) -> dict[str, int]:
        """Above zero where it upholds a theme, below where it goes against it, and zero for a mention."""
        found: dict[str, int] = {}
        for place, scope in enumerate(self.scopes):
            for theme, sign in (lexicon.longest(lexicon.THEMES, self.stems, place)[1] or {}).items():
                found[theme] = found.get(theme, 0) + (0 if scope.aside else -sign if scope.denied else sign)
        return found

    @cached_property
    def denies(self) -> bool:
        return any(scope.denied and not scope.aside for scope in self.scopes)

    @cached_property
    def is_prohibition(self) -> bool:
        return bool(_PROHIBITION.match(self.bare))

    def affirmed(self, cue: re.Pattern[str]) -> bool:
        """Whether `cue` is found outside the reach of a negation."""
        return any(not denied for denied in self._reach(cue))

    def denied(self, cue: re.Pattern[str]) -> bool:
        return any(self._reach(cue))

    def _reach(self, cue: re.Pattern[str]) -> Iterator[bool]:
        place = end = 0
        for found in cue.finditer(self.bare):
            place, end = place + self.bare.count(" ", end, found.start()), found.start()
            yield self.scopes[place].denied


def _scopes(words: Sequence[str]) -> Iterator[_Scope]:
    """How far each negation and each condition reaches."""
    scope, negated_at = _Scope(False, False, 0), -9
    ranks = len(words) <= 5 or not _PREFERENCES.isdisjoint(words)
    for place, word in enumerate(words):
        if word not in GRAMMAR:
            yield scope
            continue
        if _ends_clause(words, place, scope, negated_at):
            scope = _Scope(False, False, scope.clause + 1)
        contrasts = word in _CONTRASTS or (ranks and place > 0 and _outranks(words, place))
        if word in ASIDES and not contrasts:
            scope = _Scope(False, True, scope.clause)
        elif word == "than" and scope.aside:
            scope = _Scope(False, False, scope.clause)
        yield scope
        if contrasts or (word in _REFUSALS and (not scope.denied or place - negated_at < 3)):
            scope = scope._replace(denied=not scope.denied)
        elif word in NEGATORS:
            scope, negated_at = scope._replace(denied=True), place


def _outranks(words: Sequence[str], place: int) -> bool:
    if words[place] == "before":
        # "Safety before speed", and not "ask before sending".
        following = words[place + 1 : place + 2]
        return not any(word in _SUBJECTS or word.endswith("ing") for word in following)
    return words[place] in RANKINGS and words[place] not in ("first", "second")


def _ends_clause(words: Sequence[str], place: int, scope: _Scope, negated_at: int) -> bool:
    word, ahead = words[place], words[place + 1 : place + 16]
    starts_anew = bool(ahead) and (ahead[0] in _SUBJECTS or ahead[0] in NEGATORS)
    if word == ",":
        in_list = "or" in ahead or "nor" in ahead or place - negated_at <= 1 or words[place - 1] == "ever"
        return scope.aside or starts_anew or not in_list
    return word in (";", "but") or (word in ("and", "so") and (starts_anew or words[place - 1] == ","))
