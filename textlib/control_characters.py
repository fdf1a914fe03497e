"""Find and replace the characters that cannot be stored."""

import re

# PostgreSQL cannot store NUL, and UTF-8 cannot encode surrogates.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def make_storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
