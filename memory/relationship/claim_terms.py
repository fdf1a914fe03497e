"""What a claim says, as far as its words show."""

import re

from textlib import digests, sentences, terms
from textlib.english import STOP_WORDS

# Any claim may have these, whatever it is about.
_FRAME = STOP_WORDS | frozenset(
    """
    owner user agent assistant always never often usually sometimes rather instead without tends tend likes
    like prefers prefer wants want asks asked ask says said told tells please really every one get got
    """.split()  # noqa: SIM905
)
_PARTICULAR = re.compile(r"(?<=[\w,;] )[^\W\d_a-z][\w-]+|\d[\d,]*")


def telling(text: str) -> set[str]:
    return {term for word in terms.words(text) if word not in _FRAME for term in terms.of_word(word)}


def digest(text: str) -> str:
    """The same for texts that differ only in case, spacing or punctuation."""
    return digests.of_text(" ".join(terms.words(text)))


def split(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in sentences.split(line)]


def particulars(text: str) -> list[str]:
    """Names and numbers."""
    found = (word.rstrip(",") for word in _PARTICULAR.findall(text))
    return [word for word in found if (word[0].isupper() or word[0].isdigit()) and telling(word)]


def quotes(claim: str, text: str, length: int) -> bool:
    """Whether `length` words in a row are the same."""
    words, said = terms.words(claim), f" {' '.join(terms.words(text))} "
    return any(f" {' '.join(words[at : at + length])} " in said for at in range(len(words) - length + 1))
