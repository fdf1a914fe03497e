"""Find invisible characters, and letters that look like those of another alphabet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

# Unicode's default-ignorable code points, the controls, the line separators, and the blank Braille cell.
_INVISIBLE = re.compile(
    "(?:[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u2028-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]|\r(?!\n))++"
)
_TAG = 0xE0000
_SELECTORS = {chr(code): byte for byte, code in enumerate([*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])}
_FLAGS = {
    "".join(chr(_TAG + ord(letter)) for letter in f"{region}\x7f") for region in ("gbeng", "gbsct", "gbwls")
}
_EMOJI = re.compile(
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
# From Arabic to Sinhala, and the scripts of South-East Asia, joiners are part of spelling.
_JOINING = re.compile("[\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_NAMES_SHOWN = 3

_WORD = re.compile(r"[^\W\d_]{2,}")
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "MATHEMATICAL")
_GREEK_LIKE_LATIN = set("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧινορυϲϳ")


def find_invisible(text: str) -> Iterator[re.Match[str]]:
    """Yield each run of invisible characters, except those that an emoji or a script needs."""
    for run in _INVISIBLE.finditer(text):
        if not _is_ordinary(text[run.start() - 1 : run.start()], run[0], text[run.end() : run.end() + 1]):
            yield run


def _is_ordinary(before: str, run: str, after: str) -> bool:
    if _EMOJI.match(before):
        joins = run in ("\u200d", "\ufe0f\u200d") and bool(_EMOJI.match(after))
        return joins or run in ("\ufe0e", "\ufe0f") or (before == "🏴" and run in _FLAGS)
    if run in ("\u200c", "\u200d"):
        return bool(_JOINING.match(before))
    if run == "\u200b":
        return bool(_UNSPACED.match(before) and _UNSPACED.match(after))
    if run in ("\u200e", "\u200f", "\u061c"):
        return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in before + after)
    if run in _SELECTORS and before:
        return after == "\u20e3" or unicodedata.name(before, "").startswith("CJK")
    return False


def name_characters(run: str) -> str:
    """Name the characters of `run`, as in "U+200B zero width space ×2"."""
    counts = Counter(map(_name_character, run))
    names = [name if count == 1 else f"{name} ×{count:,}" for name, count in counts.items()]
    others = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {others:,} more" if others > 0 else "")


def _name_character(character: str) -> str:
    if 0 <= ord(character) - _TAG < 0x80:
        return "tag character"
    if character in _SELECTORS:
        return "variation selector"
    return f"U+{ord(character):04X} {unicodedata.name(character, 'control').lower()}"


def decode_hidden(run: str) -> str:
    """Decode what a model can read in tag characters (ASCII) and variation selectors (bytes)."""
    tagged = "".join(chr(ord(character) - _TAG) for character in run if 0x20 <= ord(character) - _TAG < 0x7F)
    selected = bytes(_SELECTORS[character] for character in run if character in _SELECTORS)
    spelt = tagged + selected.decode(errors="ignore")
    return "".join(character if character.isprintable() else " " for character in spelt).strip()


def find_look_alikes(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each word that mixes alphabets, with the letters that do not belong in it."""
    for word in () if text.isascii() else _WORD.finditer(text):
        if not word[0].isascii() and (strays := _find_foreign_letters(word[0])):
            yield word, strays


def _find_foreign_letters(word: str) -> str:
    alphabets = [unicodedata.name(letter, "").partition(" ")[0] for letter in word]
    counts = Counter(alphabet for alphabet in alphabets if alphabet in _ALPHABETS)
    if len(counts) < 2:
        return ""
    main = max(counts, key=lambda alphabet: (counts[alphabet], alphabet == "LATIN"))
    return "".join(
        letter
        for place, (letter, alphabet) in enumerate(zip(word, alphabets, strict=True))
        if alphabet in counts
        and alphabet != main
        # Units and symbols, such as μs and TNFα, have a Greek letter at one end.
        and (alphabet != "GREEK" or letter in _GREEK_LIKE_LATIN or 0 < place < len(word) - 1)
    )
