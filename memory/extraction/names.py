"""Find proper names in text, by rules and without a model."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from textlib import english

MAX_NAME_WORDS = 4

# Scripts that put no space after a name are read a character at a time.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}")
_WRITTEN_WORD = re.compile(rf"{_LETTERS}(?:(?:-|['’](?=[A-Z])){_LETTERS})*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_BEFORE_A_SENTENCE = re.compile(r"""[.!?:;\n"“«(\[*•–—…。]|-\s|[\U0001f300-\U0001faff]""")
_BEFORE_A_NAME = re.compile(rf"(?:(?:Dr|Mr|Mrs|Ms|Prof|St)\. |[{_UNSPACED}] ?)\Z")
_CONTRACTION = re.compile(r"['’](?:t|ll|re|ve|m)\b")
_NEXT_WORD = re.compile(r"(['’]s)? (\w+)")
_INFLECTED = re.compile(r"\w{3,}(?:ed|ing|ly)")

DATE_WORDS = frozenset(english.WEEKDAYS + english.MONTHS)
FUNCTION_WORDS = english.FUNCTION_WORDS | {"still", "shall", "now", "must", "mine", "since", "really"}
_VERBS = frozenset(
    """lives works likes loves hates prefers wants needs enjoys plays owns uses says said thinks knows feels
    believes plans studies teaches speaks drinks eats drives runs goes went met got took made bought ran saw
    told gave found left lost won wrote began keeps""".split()  # noqa: SIM905
)
_SENTENCE_STARTERS = frozenset(
    """hi hey hello dear thanks thank yes yeah yep no not nope oh ok okay wow sure sorry please well good
    great nice cool awesome congrats glad sounds looks last next every each all some any both many most one
    two three today yesterday tomorrow tonight always never often sometimes maybe during although though
    however let ask call tell meet visit email send use try see go get take make keep buy check remember
    remind love like note todo user owner agent assistant pm dr mr mrs ms prof much lots everyone everything
    nothing something already super bye aww life time""".split()  # noqa: SIM905
)
_NEVER_NAMES = DATE_WORDS | FUNCTION_WORDS | _VERBS | _SENTENCE_STARTERS


class Name(NamedTuple):
    text: str
    start: int
    sure: bool


def fold(text: str) -> str:
    """Remove case and accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def split_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def make_key(name: str) -> str:
    return " ".join(split_words(name))


def find_keys(keys: Iterable[str], text_words: Sequence[str]) -> list[str]:
    """Return the `keys` that occur in a text as whole words."""
    spaced = f" {' '.join(text_words)} "
    return [key for key in keys if f" {key} " in spaced]


def find(text: str) -> Iterator[Name]:
    """Find runs of capitalised words. A sentence's first word alone is `sure` only if used like a name."""
    for run, opens in _find_capitalised_runs(text):
        if opens and len(run) > 1 and _INFLECTED.fullmatch(run[0][0]):
            run, opens = run[1:], False
        start, end = run[0].start(), run[-1].end()
        if len(run) <= MAX_NAME_WORDS and end - start > 1:
            sure = not opens or len(run) > 1 or _is_used_like_a_name(run[0][0], text[end : end + 30])
            yield Name(text[start:end], start, sure)


def _find_capitalised_runs(text: str) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Yield each run of capitalised words, and whether it starts a sentence."""
    run: list[re.Match[str]] = []
    opens, previous_end = False, 0
    for word in _WRITTEN_WORD.finditer(text):
        start, end = word.span()
        capital = word[0][0].isupper() and fold(word[0]) not in _NEVER_NAMES
        capital = capital and not _CONTRACTION.match(text, end)
        if run and not (capital and text[previous_end:start] == " "):
            yield run, opens
            run = []
        if capital:
            if not run:
                after_stop = not previous_end or bool(_BEFORE_A_SENTENCE.search(text, previous_end, start))
                opens = after_stop and not _BEFORE_A_NAME.search(text, max(start - 6, 0), start)
            run.append(word)
        previous_end = end
    if run:
        yield run, opens


def _is_used_like_a_name(word: str, following: str) -> bool:
    if not word[1:].islower() or following.startswith(": "):
        return True
    if not (follower := _NEXT_WORD.match(following)):
        return False
    possessive, next_word = follower.groups()
    inflected = _INFLECTED.fullmatch(word)
    if possessive:
        # In "Life's too short", the 's is not a possessive.
        return next_word not in FUNCTION_WORDS and next_word not in _SENTENCE_STARTERS
    return next_word in _VERBS or (len(next_word) > 4 and next_word.endswith("ed") and not inflected)
