"""Patterns for line ends and inline Markdown. `textlib.markdown` reads the block structure."""

import re

LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
"""Where an editor breaks a line. `splitlines` breaks in more places, and `re.MULTILINE` in fewer."""
LINE_START = r"(?:\A|(?<=\n)|(?<=\r)(?!\n))"
STRUCK = re.compile(r"~~[^~]*~~|<!--.{,2000}?-->", re.DOTALL)
"""Struck through or commented out, and so no longer in force."""
WIKI_LINK = r"\[\[([^\[\]\n]{1,500})\]\]"
