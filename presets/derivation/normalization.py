"""Normalize spelling, contractions and typos for matching. Files keep the original text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from presets.derivation.lexicon import get_word_list, load_lexicon
from textlib.english import expand_contractions

# Shorter words are too often one letter away from another real word, as "causal" is from "casual".
MIN_CORRECTED_CHARS = 7


@lru_cache(maxsize=4096)
def normalize(text: str) -> str:
    """Lower-case the text, expand contractions, drop markup, and split punctuation into separate tokens."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    spellings = load_lexicon().spellings
    text = re.sub(r"\w+(?:'\w+)?", lambda word: spellings.get(word[0], word[0]), text)
    text = expand_contractions(text)
    text = re.sub(r"[$£€¥₹](?= ?\d)|(?<=\d) ?€", " currency ", text)
    text = re.sub(r"\s-+\s|--+|[—–]", " ; ", text.replace("&", " and ")).replace("'s", "")
    return " ".join(re.findall(r"c\+\+|c#|[^\W_]+|[,;:.!?()]", text))


@lru_cache(maxsize=8192)
def split_words(text: str) -> tuple[str, ...]:
    """Split a text into normalized words, spelling "organize" as "organise"."""
    return tuple(re.sub(r"(?<=\w{3})iz(?=e|ing|ation)", "is", normalize(text)).split())


@lru_cache(maxsize=8192)
def list_base_forms(word: str) -> frozenset[str]:
    """List a word and its possible base forms. Cues are not stemmed, so "finals" never matches "final"."""
    singular = re.sub(r"(?<=\w\w[^sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", word))
    root = re.sub(r"(?<=\w{4})(?:ing|ed|es)$", "", word)
    return frozenset({word, singular} | ({root, f"{root}e"} if root != word else set()))


def starts_with(words: Sequence[str], phrase: Sequence[str]) -> bool:
    return len(words) >= len(phrase) and all(
        cue in list_base_forms(word) for cue, word in zip(phrase, words, strict=False)
    )


def mentions(text: str, phrases: Iterable[str]) -> bool:
    words = split_words(text)
    cues = [split_words(phrase) for phrase in phrases]
    return any(starts_with(words[at : at + len(cue)], cue) for cue in cues for at in range(len(words)))


def _generate_typos(word: str) -> Iterator[str]:
    """Yield typos of a word: a swapped, dropped or doubled letter, or a wrong vowel, except at either end."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at] + word[at:]
        if word[at] in "aeiou":
            yield from (word[:at] + vowel + word[at + 1 :] for vowel in "aeiou")


@lru_cache(maxsize=8)
def _build_corrections(vocabulary: frozenset[str]) -> dict[str, str]:
    real = vocabulary | get_word_list("not_typos")
    long_words = sorted(word for word in vocabulary if len(word) >= MIN_CORRECTED_CHARS)
    return {
        typo: word
        for word in long_words
        for typo in _generate_typos(word)
        if not list_base_forms(typo) & real
    }


def correct_typos(words: Iterable[str], vocabulary: frozenset[str]) -> list[str]:
    repairs = _build_corrections(vocabulary)
    return [repairs.get(word, word) for word in words]


@cache
def get_wish_vocabulary() -> frozenset[str]:
    phrases = " ".join(phrase for rule in load_lexicon().rules for phrase in rule.phrases)
    return frozenset(re.findall(r"[a-z]+", phrases))


def is_foreign(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    words = re.findall(r"[^\W\d_]+", normalize(text))
    english = sum(word in get_word_list("english") for word in words)
    other_script = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    if other_script > len(letters) * 0.3 and english < 2:
        return True
    foreign = sum(word in get_word_list("foreign") or not word.isascii() for word in words)
    return foreign > english and (foreign >= 2 or (english == 0 and len(words) >= 4))
