"""Tokenise and stem text into the terms that keyword search compares. Queries have no operators.

The search index stores these terms, and erased sentences are hashed by their words, so results must not vary
between releases.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from py_rust_stemmers import SnowballStemmer

from textlib.english import COMMON_WORDS, IRREGULAR, STOP_WORDS

_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"
_HANGUL = "\uac00-\ud7a3"
_THAI_LAO_MYANMAR_KHMER = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
_UNSPACED = _HAN + _KANA + _HANGUL + _THAI_LAO_MYANMAR_KHMER
# The vowel signs of India's scripts are marks, which `\w` would take for the end of a word.
_INDIC = "\u0900-\u0963\u0970-\u0dff"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"

_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_INDIC}])+|[{_EMOJI}]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SIGNED = re.compile(r"\b([A-Za-z])(\+\+|#)")
_SIGNS = {"++": "plusplus", "#": "sharp"}
_COMPOUND = re.compile(r"\b(?:[A-Za-z]{1,3}-|[ODod]['’])[A-Za-z]{2,20}\b")
_FIRST_WORD = re.compile(r"\w+")
_NAME = re.compile(r"\w+(?:['’]s\b)? ?")
is_unspaced = re.compile(f"[{_UNSPACED}]").match
_IS_HANGUL = re.compile(f"[{_HANGUL}]").match
_IS_HAN = re.compile(f"[{_HAN}]").match
# Accents, the optional vowels of Hebrew and Arabic, and invisible joiners. Й is a letter of its own.
_OPTIONAL_MARKS = re.compile(
    "(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200c\u200d]"
)
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_PLAIN_LETTERS |= {katakana: chr(katakana - 0x60) for katakana in range(ord("ァ"), ord("ヶ") + 1)}
_STEMMERS = {
    "LATIN": SnowballStemmer("english"),
    "CYRILLIC": SnowballStemmer("russian"),
    "GREEK": SnowballStemmer("greek"),
    "ARABIC": SnowballStemmer("arabic"),
}


def split_words(text: str) -> list[str]:
    """Split text into words, without case or accents. In a script without spaces, a word is a whole run."""
    text = _SIGNED.sub(lambda name: name[1] + _SIGNS[name[2]], _THOUSANDS.sub("", text))
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS))


def analyze_word(word: str) -> tuple[str, ...]:
    if is_unspaced(word):
        return _split_unspaced(word)
    # Hebrew writes "in", "to", "the" and the like as a first letter of the next word.
    return (word, word[1:]) if len(word) > 3 and word[0] in "בהוכלמש" else (stem(word),)


def analyze_text(text: str) -> list[str]:
    found = split_words(text) + _join_compounds(text)
    if text.isascii():
        return list(map(stem, found))
    return [term for word in found for term in analyze_word(word)]


def extract_content_terms(text: str, ignored: Collection[str]) -> set[str]:
    """Return the terms of the words in `text` that are not in `ignored`."""
    return {term for word in split_words(text) if word not in ignored for term in analyze_word(word)}


def _join_compounds(text: str) -> list[str]:
    """List the text's compounds as single words: wifi for wi-fi, obrien for O'Brien."""
    return ["".join(split_words(compound)) for compound in _COMPOUND.findall(text)]


def analyze_query(query: str) -> list[str]:
    """List each term of a query once. Stop words count only when there are no other words."""
    every = split_words(query) + _join_compounds(query)
    content_words = [word for word in every if word not in STOP_WORDS] or every
    return list(dict.fromkeys(term for word in content_words for term in analyze_word(word)))


def find_unfinished_word(query: str) -> str:
    """Return the last word if someone could still be typing it, or else an empty string."""
    last = split_words(query)[-1:] if query[-1:].isalpha() else []
    return last[0] if last and last[0].isalpha() and not is_unspaced(last[0]) else ""


def find_subject(text: str) -> str:
    """Return the first word's term if it is capitalised. That is usually the speaker or the subject."""
    opening = _FIRST_WORD.match(text)
    first = split_words(opening[0]) if opening and opening[0][0].isupper() else []
    return stem(first[0]) if first and first[0] not in STOP_WORDS else ""


def remove_terms(query: str, unwanted: Collection[str]) -> str:
    """Remove the words that have `unwanted` terms, unless only stop words would be left."""
    rest = _NAME.sub(lambda word: "" if find_subject(word[0].title()) in unwanted else word[0], query)
    return rest if set(split_words(rest)) - STOP_WORDS else query


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Stem a lower-case word, with the stemmer for its script if there is one."""
    stemmer = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    return stemmer.stem_word(IRREGULAR.get(word, word)) if stemmer else word


def _split_unspaced(run: str) -> tuple[str, ...]:
    """List every pair of characters in a run, and each character that can be a word alone.

    Any Chinese character can. In Korean it is the first syllable, since particles and endings follow it.
    """
    alone = run[0] if len(run) == 1 or _IS_HANGUL(run) else filter(_IS_HAN, run)
    return (*alone, *map("".join, pairwise(run)))


COMMON_TERMS = frozenset(analyze_text(COMMON_WORDS))
