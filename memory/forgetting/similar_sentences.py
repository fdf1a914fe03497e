"""Find sentences similar to those being erased or hidden. Only words are compared, so it is a heuristic."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from memory.forgetting import marks
from textlib import sentences, terms
from textlib.english import IRREGULAR, SOCIAL_WORDS, STOP_WORDS
from textlib.spans import replace_spans

COMMON_WEIGHT = 0.3
CLOSE_SHARE = 0.6
LOOSE_SHARE = 0.3
MIN_PHRASE_WORDS = 3
MAX_PREFILTER_TERMS = 50

# Words with which a memory or a request introduces its content.
_FRAMING_WORDS = (
    "owner user said says remember memorise save store record forget note between kidding joking told im ive"
)
_IGNORED_WORDS = STOP_WORDS | set(terms.split_words(f"{SOCIAL_WORDS} {_FRAMING_WORDS}"))
_JOINERS = str.maketrans("", "", ",-'")
_QUOTED = re.compile(r"The owner said: “(.*)”", re.DOTALL)


class Similarity(IntEnum):
    NONE = 0
    FAINT = 1
    """The sentences share a distinctive word."""
    LOOSE = 2
    """The shared words are a good part of the statement."""
    CLOSE = 3
    SAME = 4
    """The sentence has all of the statement's words."""


class Match(NamedTuple):
    start: int
    end: int
    likeness: Similarity


def normalise(text: str) -> str:
    return " ".join(terms.split_words(marks.strip(text)))


def find_distinctive_terms(text: str) -> set[str]:
    return _Statement(text, _IGNORED_WORDS, alone=True).distinctive


def list_sentences(text: str) -> list[str]:
    quoted = _QUOTED.fullmatch(text)
    text = marks.ANY.sub("\n", quoted[1] if quoted else text)
    return [text[start:end] for start, end in sentences.find_spans(text)]


class _Statement:
    def __init__(self, sentence: str, ignored: Collection[str], alone: bool) -> None:
        self.terms = terms.extract_content_terms(sentence, ignored)
        self.distinctive = self.terms - terms.COMMON_TERMS
        said = normalise(sentence)
        self.phrase = f" {said} " if len(said.split()) >= MIN_PHRASE_WORDS else None
        # In a text of several sentences, one distinctive word is too little to identify a sentence.
        self.only_verbatim = len(self.distinctive) < (1 if alone else 2)
        self.weight = self._weigh(self.terms)

    def _weigh(self, some: set[str]) -> float:
        distinctive = len(some & self.distinctive)
        return distinctive + COMMON_WEIGHT * (len(some) - distinctive)

    def compare(self, words: str, present: set[str]) -> Similarity:
        """Compare with a sentence, given as its `words` with a space at each end and its terms."""
        if self.phrase and self.phrase in words:
            return Similarity.SAME
        shared = self.distinctive & present
        if not shared:
            return Similarity.NONE
        share = self._weigh(self.terms & present) / self.weight
        if not self.only_verbatim and self.terms <= present:
            return Similarity.SAME
        if not self.only_verbatim and share >= CLOSE_SHARE and 3 * len(shared) >= 2 * len(self.distinctive):
            return Similarity.CLOSE
        if share >= LOOSE_SHARE or len(self.distinctive) <= 4:
            return Similarity.LOOSE
        # Other languages have no list of stop words, but stop words are short.
        return Similarity.FAINT if any(len(term.encode()) > 4 for term in shared) else Similarity.NONE


class Statements:
    """Texts to search for. `owner` is the owner's name, ignored because a fact may use it in place of "I"."""

    def __init__(self, texts: Iterable[str], owner: str = "") -> None:
        self.texts, self._owner = list(dict.fromkeys(texts)), owner

    @cached_property
    def _by_term(self) -> dict[str, list[_Statement]]:
        """The statements by term. Built lazily, because a long hidden text may never be compared."""
        by_term = defaultdict(list)
        ignored = _IGNORED_WORDS.union(terms.split_words(self._owner))
        sentence_lists = map(list_sentences, self.texts)
        for sentence, alone in dict.fromkeys((s, len(said) == 1) for said in sentence_lists for s in said):
            statement = _Statement(sentence, ignored, alone)
            for term in statement.distinctive or statement.terms:
                by_term[term].append(statement)
        return by_term

    def find(self, text: str, least: Similarity = Similarity.CLOSE) -> list[Match]:
        """Find the sentences of `text` that are at least this similar. No match includes an erasure mark."""
        if not text or not self._may_match(text) or self._by_term.keys().isdisjoint(terms.analyze_text(text)):
            return []
        return [match for match in self._compare_sentences(text, least) if match.likeness >= least]

    def cut(self, text: str, least: Similarity = Similarity.CLOSE) -> str:
        return replace_spans(text, [(start, end, marks.ERASED) for start, end, _ in self.find(text, least)])

    @cached_property
    def _spellings(self) -> list[str]:
        """Substrings, one of which a matching word must contain. A stem may end differently from its word."""
        irregular = [form for form, base in IRREGULAR.items() if terms.analyze_word(base)[0] in self._by_term]
        return [*(term[: max(len(term) - 2, 1)] for term in self._by_term), *irregular]

    def _may_match(self, text: str) -> bool:
        """Rule out most texts without extracting their terms, which is too slow for a whole soul."""
        if not text.isascii() or len(self._by_term) > MAX_PREFILTER_TERMS:
            return True
        plain = text.lower().translate(_JOINERS).replace("+", "plus").replace("#", "sharp")
        return any(spelling in plain for spelling in self._spellings)

    def _find_candidates(self, present: set[str], least: Similarity) -> Iterable[_Statement]:
        shared = Counter(chain.from_iterable(self._by_term[term] for term in present & self._by_term.keys()))
        if least < Similarity.CLOSE:
            return shared
        # A close match has two thirds of a statement's distinctive terms. Counting is cheaper than comparing.
        return [each for each, count in shared.items() if 3 * count >= 2 * len(each.distinctive)]

    def _compare_sentences(self, text: str, least: Similarity) -> Iterator[Match]:
        for start, end in sentences.find_spans(marks.ANY.sub(lambda mark: "\n" * len(mark[0]), text)):
            sentence = text[start:end]
            words = f" {normalise(sentence)} "
            present = set(terms.analyze_text(sentence))
            candidates = self._find_candidates(present, least)
            yield Match(
                start,
                end,
                max((each.compare(words, present) for each in candidates), default=Similarity.NONE),
            )


class CachedStatements(Statements):
    """Compares each text once. The cache is keyed by digest, since it may see all of a soul's text."""

    def __init__(self, texts: Iterable[str], owner: str = "") -> None:
        super().__init__(texts, owner)
        self._found: dict[bytes, list[Match]] = {}

    def find(self, text: str, least: Similarity = Similarity.CLOSE) -> list[Match]:
        key = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        if key not in self._found:
            self._found[key] = super().find(text, Similarity.FAINT)
        return [match for match in self._found[key] if match.likeness >= least]
