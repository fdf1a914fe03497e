"""The placeholders that replace hidden and erased words in a text."""

import re

ERASED = "[erased]"
HIDDEN_START = "[hidden #"
HIDDEN = re.compile(r"\[hidden #(?P<tag>[0-9a-f]{8})\]")
ANY = re.compile(rf"{HIDDEN.pattern}|{re.escape(ERASED)}")


def format_hidden(tag: str) -> str:
    return f"{HIDDEN_START}{tag}]"


def strip(text: str) -> str:
    return ANY.sub("", text).strip()


def is_all_marks(text: str) -> bool:
    return bool(ANY.search(text)) and not re.search(r"\w", strip(text))
