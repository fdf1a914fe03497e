"""Decode text files in the encodings that editors commonly use."""

import math
from typing import TYPE_CHECKING, NamedTuple

from identity.errors import Invalid

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Only these are tried, because a short Windows-1252 file fits several rare code pages just as well.
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "utf_32": "UTF-32",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5": "Big5",
    "cp932": "Shift-JIS",
    "euc_kr": "EUC-KR",
}


class Decoded(NamedTuple):
    text: str
    encoding: str
    """The encoding's name, as an editor shows it."""

    @property
    def is_guessed(self) -> bool:
        """Valid UTF-8 and a byte order mark leave no doubt."""
        return self.encoding not in ("UTF-8", "UTF-16", "UTF-32")


def read(data: bytes) -> Decoded:
    # Imported here, so that a hook that reads no file starts faster.
    from charset_normalizer import from_bytes

    # No threshold, so that a file full of symbols is still text. No preemptive behaviour, because a file that
    # mentions a charset need not be encoded in it.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    match = max(matches, key=_rank_match, default=None)
    if match is None:
        raise Invalid("This is not text in a known encoding. Save it as UTF-8.")
    if "\0" in str(match):
        raise Invalid("This is not text: it holds a NUL character. Remove that, and save it as UTF-8.")
    # Several encodings may give the same text.
    first_listed = min(match.could_be_from_charset, key=list(_ENCODINGS).index)
    return Decoded(str(match), _ENCODINGS[first_listed])


def _rank_match(match: "CharsetMatch") -> tuple[bool, bool]:
    """Prefer UTF-8, then Windows-1252.

    The library's own ranking reads "ação" in UTF-8 as GBK, and "It’s" in Windows-1252 as Shift-JIS.
    """
    is_utf8 = match.encoding == "utf_8" and b"\0" not in match.raw
    return is_utf8, "cp1252" in match.could_be_from_charset and match.chaos < 0.02


def decode(data: bytes) -> str:
    return read(data).text


def is_text(data: bytes) -> bool:
    try:
        read(data)
    except Invalid:
        return False
    return True
