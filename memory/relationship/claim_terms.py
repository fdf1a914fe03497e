"""Compare claims by their words."""

import re

from textlib import digests, terms
from textlib.english import STOP_WORDS

# Any claim may have these words, whatever it is about.
_COMMON_WORDS = STOP_WORDS | frozenset(
    """
    owner user agent assistant always never often usually sometimes rather instead without tends tend likes
    like prefers prefer wants want asks asked ask says said told tells please really every one get got
    """.split()  # noqa: SIM905
)
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,;] )[^\W\d_a-z][\w-]+|\d[\d,]*")


def extract_content_terms(text: str) -> set[str]:
    """Return the search terms of `text`, without the words that any claim may have."""
    return terms.extract_content_terms(text, _COMMON_WORDS)


def hash_words(text: str) -> str:
    """Hash `text`, ignoring case, spacing and punctuation."""
    return digests.hash_text(" ".join(terms.split_words(text)))


def find_names_and_numbers(text: str) -> list[str]:
    """Find the names and numbers in `text`."""
    found = (word.rstrip(",") for word in _NAME_OR_NUMBER.findall(text))
    return [
        word for word in found if (word[0].isupper() or word[0].isdigit()) and extract_content_terms(word)
    ]


def shares_phrase(claim: str, text: str, length: int) -> bool:
    """Return whether `claim` and `text` share `length` consecutive words."""
    words, said = terms.split_words(claim), f" {' '.join(terms.split_words(text))} "
    return any(f" {' '.join(words[at : at + length])} " in said for at in range(len(words) - length + 1))
