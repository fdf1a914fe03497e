"""Text from the bytes that people's editors save."""

import codecs
import re

from identity.errors import Invalid

_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_STRAY = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, or UTF-8 to which a Windows program has added."""
    try:
        text = _decoded(data)
    except UnicodeError:
        text = "\x00"
    if "\x00" in text:
        raise Invalid("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text


def is_text(data: bytes) -> bool:
    try:
        decode(data)
    except Invalid:
        return False
    return True


def is_guessed(data: bytes) -> bool:
    """Whether `decode` falls back on Windows-1252, which almost any bytes can be read as."""
    return not _wide(data) and bool(_STRAY.search(data.decode(errors="surrogateescape")))


def _decoded(data: bytes) -> str:
    if wide := _wide(data):
        return data.decode(wide)
    text = data.decode("utf-8-sig", errors="surrogateescape")
    if not (stray := len(_STRAY.findall(text))):
        return text
    if stray * 2 > len(_NOT_ASCII.findall(text)):
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252")
    return _STRAY.sub(lambda byte: byte[0].encode(errors="surrogateescape").decode("cp1252"), text)


def _wide(data: bytes) -> str:
    """UTF-16 or UTF-32, by a byte order mark, or else by the zero beside each Latin letter."""
    if marked := next((encoding for marks, encoding in _MARKS if data.startswith(marks)), ""):
        return marked
    even, odd = data[:1000:2], data[1:1000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > max(3, len(zeros) // 3) and letters.count(0) <= len(letters) // 20:
            return encoding
    return ""
