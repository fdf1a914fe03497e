"""Manage a marked block of Soulkeep's in a file that belongs to the user. Text outside it never changes."""

import re
from typing import NamedTuple

BOM = "\ufeff"


class Markers(NamedTuple):
    begin: str
    end: str
    at_end: bool = False

    def split(self, text: str) -> tuple[str, str | None, str]:
        """Return the text before the block, inside it (None if there is no block), and after it."""
        begin = None
        for line in self._compile_pattern().finditer(text):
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

    def remove(self, text: str) -> str:
        before, _, after = self.split(text)
        return before + after

    def escape(self, text: str) -> str:
        """Indent any marker in `text`, so that it cannot end the block that holds it."""
        return self._compile_pattern().sub(r" \g<0>", text)

    def _compile_pattern(self) -> re.Pattern[str]:
        markers = f"{re.escape(self.begin)}|{re.escape(self.end)}"
        return re.compile(rf"(?:^|(?<=\A{BOM}))({markers})(?:\r?\n|\Z)", re.MULTILINE)


# Hermes blocks a file that has certain words in a comment, so the markers say little.
MARKDOWN = Markers("<!-- soulkeep: begin -->", "<!-- soulkeep: end -->")


def build_ignore_markers(name: str) -> Markers:
    """Return the markers for a block of ignore rules. It goes last, since later rules take precedence."""
    return Markers(f"# soulkeep, {name}: begin", f"# soulkeep, {name}: end", at_end=True)


EXPORT_RULES = build_ignore_markers("export")
