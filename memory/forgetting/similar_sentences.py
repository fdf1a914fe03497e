"""Whether a sentence says the same as some that are to go. It goes by words, so it only suggests."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from memory.forgetting import marks
from textlib import sentences, terms
from textlib.english import IRREGULAR, SOCIAL_WORDS, STOP_WORDS
from textlib.spans import replace_spans

COMMON_WEIGHT = 0.3
CLOSE_SHARE = 0.6
LOOSE_SHARE = 0.3
FEWEST_WORDS = 3
QUICK_TERMS = 50

# How a memory or a request frames what it is about.
_FRAME = (
    "owner user said says remember memorise save store record forget note between kidding joking told im ive"
)
_EMPTY = STOP_WORDS | set(terms.words(f"{SOCIAL_WORDS} {_FRAME}"))
_JOINERS = str.maketrans("", "", ",-'")
_QUOTED = re.compile(r"The owner said: “(.*)”", re.DOTALL)


class Likeness(IntEnum):
    NONE = 0
    FAINT = 1
    """It shares a telling word."""
    LOOSE = 2
    """That word is a good part of what is said."""
    CLOSE = 3
    SAME = 4
    """It has all the words."""


class Match(NamedTuple):
    start: int
    end: int
    likeness: Likeness


def normalise(text: str) -> str:
    return " ".join(terms.words(marks.strip(text)))


def find_telling_terms(text: str) -> set[str]:
    return _Statement(text, _EMPTY, alone=True).telling


def list_sentences(text: str) -> list[str]:
    quoted = _QUOTED.fullmatch(text)
    text = marks.ANY.sub("\n", quoted[1] if quoted else text)
    return [text[start:end] for start, end in sentences.spans(text)]


class _Statement:
    def __init__(self, sentence: str, ignored: Collection[str], alone: bool) -> None:
        self.terms = terms.extract_content_terms(sentence, ignored)
        self.telling = self.terms - terms.COMMON_TERMS
        said = normalise(sentence)
        self.phrase = f" {said} " if len(said.split()) >= FEWEST_WORDS else None
        # One word of one sentence among several says too little of what they are about.
        self.only_verbatim = len(self.telling) < (1 if alone else 2)
        self.weight = self._weigh(self.terms)

    def _weigh(self, some: set[str]) -> float:
        telling = len(some & self.telling)
        return telling + COMMON_WEIGHT * (len(some) - telling)

    def compare(self, words: str, present: set[str]) -> Likeness:
        """`words` have a space at each end."""
        if self.phrase and self.phrase in words:
            return Likeness.SAME
        shared = self.telling & present
        if not shared:
            return Likeness.NONE
        share = self._weigh(self.terms & present) / self.weight
        if not self.only_verbatim and self.terms <= present:
            return Likeness.SAME
        if not self.only_verbatim and share >= CLOSE_SHARE and 3 * len(shared) >= 2 * len(self.telling):
            return Likeness.CLOSE
        if share >= LOOSE_SHARE or len(self.telling) <= 4:
            return Likeness.LOOSE
        # Outside English no list tells the small words, but they are short.
        return Likeness.FAINT if any(len(term.encode()) > 4 for term in shared) else Likeness.NONE


class Statements:
    """`owner` is the owner's name, which a fact may have in place of "I"."""

    def __init__(self, texts: Iterable[str], owner: str = "") -> None:
        self.texts, self._owner = list(dict.fromkeys(texts)), owner

    @cached_property
    def _by_term(self) -> dict[str, list[_Statement]]:
        """Not before it is needed: a hiding may be long, and have nothing to be compared with."""
        by_term = defaultdict(list)
        ignored = _EMPTY.union(terms.words(self._owner))
        sentence_lists = map(list_sentences, self.texts)
        for sentence, alone in dict.fromkeys((s, len(said) == 1) for said in sentence_lists for s in said):
            statement = _Statement(sentence, ignored, alone)
            for term in statement.telling or statement.terms:
                by_term[term].append(statement)
        return by_term

    def find(self, text: str, least: Likeness = Likeness.CLOSE) -> list[Match]:
        """The sentences of `text` that are at least this alike. None includes a mark."""
        if not text or not self._may_match(text) or self._by_term.keys().isdisjoint(terms.of_text(text)):
            return []
        return [match for match in self._compare_sentences(text) if match.likeness >= least]

    def cut(self, text: str, least: Likeness = Likeness.CLOSE) -> str:
        return replace_spans(text, [(start, end, marks.ERASED) for start, end, _ in self.find(text, least)])

    @cached_property
    def _spellings(self) -> list[str]:
        """What a word must hold to have one of the terms. A stem may end in other letters than its word."""
        irregular = [form for form, base in IRREGULAR.items() if terms.of_word(base)[0] in self._by_term]
        return [*(term[: max(len(term) - 2, 1)] for term in self._by_term), *irregular]

    def _may_match(self, text: str) -> bool:
        """Far quicker than finding a text's terms, which matters when all of a soul is read."""
        if not text.isascii() or len(self._by_term) > QUICK_TERMS:
            return True
        plain = text.lower().translate(_JOINERS).replace("+", "plus").replace("#", "sharp")
        return any(spelling in plain for spelling in self._spellings)

    def _compare_sentences(self, text: str) -> Iterator[Match]:
        for start, end in sentences.spans(marks.ANY.sub(lambda mark: "\n" * len(mark[0]), text)):
            words, present = f" {normalise(text[start:end])} ", set(terms.of_text(text[start:end]))
            candidates = {each for term in present & self._by_term.keys() for each in self._by_term[term]}
            yield Match(
                start, end, max((each.compare(words, present) for each in candidates), default=Likeness.NONE)
            )


class CachedStatements(Statements):
    """Compares each text once. It keeps the texts' digests, since it may be shown all of a soul."""

    def __init__(self, texts: Iterable[str], owner: str = "") -> None:
        super().__init__(texts, owner)
        self._found: dict[bytes, list[Match]] = {}

    def find(self, text: str, least: Likeness = Likeness.CLOSE) -> list[Match]:
        key = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        if key not in self._found:
            self._found[key] = super().find(text, Likeness.FAINT)
        return [match for match in self._found[key] if match.likeness >= least]
