"""Text from the bytes that people's editors save."""

import codecs

from identity.errors import Invalid


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 with its byte order mark, or Windows-1252."""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            return text
    raise Invalid("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
