"""The characters that no text may hold, whether a person or a model wrote it."""

import re

# PostgreSQL cannot store the first, and UTF-8 cannot encode the others.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
