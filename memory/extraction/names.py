"""Finding names in text, by rules alone."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from textlib import english

LONGEST_NAME = 4

# Scripts that put no space after a name are read a character at a time.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}")
_WRITTEN_WORD = re.compile(rf"{_LETTERS}(?:(?:-|['’](?=[A-Z])){_LETTERS})*")
_ACCENTS = re.compile("[\u0300-\u036f]")
_OPENING = re.compile(r"""[.!?:;\n"“«(\[*•–—…。]|-\s|[\U0001f300-\U0001faff]""")
_BEFORE_A_NAME = re.compile(rf"(?:(?:Dr|Mr|Mrs|Ms|Prof|St)\. |[{_UNSPACED}] ?)\Z")
_CONTRACTION = re.compile(r"['’](?:t|ll|re|ve|m)\b")
_FOLLOWER = re.compile(r"(['’]s)? (\w+)")
_INFLECTED = re.compile(r"\w{3,}(?:ed|ing|ly)")

DATE_WORDS = frozenset(english.WEEKDAYS + english.MONTHS)
FUNCTION_WORDS = english.FUNCTION_WORDS | {"still", "shall", "now", "must", "mine", "since", "really"}
_VERBS = frozenset(
    """lives works likes loves hates prefers wants needs enjoys plays owns uses says said thinks knows feels
    believes plans studies teaches speaks drinks eats drives runs goes went met got took made bought ran saw
    told gave found left lost won wrote began keeps""".split()  # noqa: SIM905
)
_OPENERS = frozenset(
    """hi hey hello dear thanks thank yes yeah yep no not nope oh ok okay wow sure sorry please well good
    great nice cool awesome congrats glad sounds looks last next every each all some any both many most one
    two three today yesterday tomorrow tonight always never often sometimes maybe during although though
    however let ask call tell meet visit email send use try see go get take make keep buy check remember
    remind love like note todo user owner agent assistant pm dr mr mrs ms prof much lots everyone everything
    nothing something already super bye aww life time""".split()  # noqa: SIM905
)
_NEVER_NAMES = DATE_WORDS | FUNCTION_WORDS | _VERBS | _OPENERS


class Name(NamedTuple):
    text: str
    start: int
    sure: bool


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def key(name: str) -> str:
    return " ".join(words(name))


def among(keys: Iterable[str], text_words: Sequence[str]) -> list[str]:
    """Those of `keys` that stand in a text as whole words."""
    spaced = f" {' '.join(text_words)} "
    return [key for key in keys if f" {key} " in spaced]


def find(text: str) -> Iterator[Name]:
    """Runs of capitalised words. One word that opens a sentence is `sure` only if it acts like a name."""
    for run, opens in _runs(text):
        if opens and len(run) > 1 and _INFLECTED.fullmatch(run[0][0]):
            run, opens = run[1:], False
        start, end = run[0].start(), run[-1].end()
        if len(run) <= LONGEST_NAME and end - start > 1:
            sure = not opens or len(run) > 1 or _acts_like_a_name(run[0][0], text[end : end + 30])
            yield Name(text[start:end], start, sure)


def _runs(text: str) -> Iterator[tuple[list[re.Match[str]], bool]]:
    """Each run, and whether it opens a sentence."""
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
                after_stop = not previous_end or bool(_OPENING.search(text, previous_end, start))
                opens = after_stop and not _BEFORE_A_NAME.search(text, max(start - 6, 0), start)
            run.append(word)
        previous_end = end
    if run:
        yield run, opens


def _acts_like_a_name(word: str, following: str) -> bool:
    if not word[1:].islower() or following.startswith(": "):
        return True
    if not (follower := _FOLLOWER.match(following)):
        return False
    possessive, next_word = follower.groups()
    inflected = _INFLECTED.fullmatch(word)
    if possessive:
        # "Life's too short" has no owner.
        return next_word not in FUNCTION_WORDS and next_word not in _OPENERS
    return next_word in _VERBS or (len(next_word) > 4 and next_word.endswith("ed") and not inflected)
