"""The marks of Markdown by which a file is cut into passages."""

import re

LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
"""Where an editor breaks a line. `splitlines` breaks in more places, and `re.MULTILINE` in fewer."""
LINE_START = r"(?:\A|(?<=\n)|(?<=\r)(?!\n))"
HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
STRUCK = re.compile(r"~~[^~]*~~|<!--.{,2000}?-->", re.DOTALL)
"""Struck through or commented out, and so no longer in force."""
WIKI_LINK = r"\[\[([^\[\]\n]{1,500})\]\]"
