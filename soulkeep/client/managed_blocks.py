"""A marked block of ours in a file that is someone else's. Nothing outside it changes."""

import re
from typing import NamedTuple

BOM = "\ufeff"


class Markers(NamedTuple):
    begin: str
    end: str
    at_end: bool = False

    def split(self, text: str) -> tuple[str, str | None, str]:
        """What stands before the block, in it (None if there is none), and after it."""
        begin = None
        for line in self._lines().finditer(text):
            if line[1] == self.begin:
                begin = line
            elif begin:
                return text[: begin.start()], text[begin.end() : line.start()], text[line.end() :]
        return "", None, text

    def put(self, text: str, inside: str) -> str:
        """Replace the block, or add it."""
        before, found, after = self.split(text)
        if found is None and self.at_end:
            before, after = text + "\n" * (text[-1:] not in "\n"), ""
        elif found is None and text.startswith(BOM):
            before, after = BOM, text[1:]
        return f"{before}{self.begin}\n{inside}{self.end}\n{after}"

    def outside(self, text: str) -> str:
        before, _, after = self.split(text)
        return before + after

    def escape(self, text: str) -> str:
        """Indent any marker in `text`, so that it cannot end the block that holds it."""
        return self._lines().sub(r" \g<0>", text)

    def _lines(self) -> re.Pattern[str]:
        markers = f"{re.escape(self.begin)}|{re.escape(self.end)}"
        return re.compile(rf"(?:^|(?<=\A{BOM}))({markers})(?:\r?\n|\Z)", re.MULTILINE)


# Hermes blocks a file for certain words in a comment, so these say little.
MARKDOWN = Markers("<!-- soulkeep: begin -->", "<!-- soulkeep: end -->")


def ignore_rules(name: str) -> Markers:
    """At the end, since a later rule would overrule them."""
    return Markers(f"# soulkeep, {name}: begin", f"# soulkeep, {name}: end", at_end=True)


EXPORT_RULES = ignore_rules("export")
