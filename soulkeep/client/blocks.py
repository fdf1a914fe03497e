"""A marked block of ours in a file that is someone else's."""

from typing import NamedTuple


class Markers(NamedTuple):
    begin: str
    end: str
    at_end: bool = False

    def split(self, text: str) -> tuple[str, str | None, str]:
        """What stands before the block, in it (None if there is none), and after it."""
        plain = text
        for marker in (self.begin, self.end):
            plain = plain.replace(f"{marker}\r\n", f"{marker}\n")
        before, begun, rest = plain.partition(f"{self.begin}\n")
        inside, ended, after = (rest + "\n").rpartition(f"{self.end}\n")
        return (before, inside, after.removesuffix("\n")) if begun and ended else ("", None, text)

    def put(self, text: str, inside: str) -> str:
        """Replace the block, or add it."""
        before, found, after = self.split(text)
        if found is None and self.at_end:
            before, after = text + "\n" * (text[-1:] not in "\n"), ""
        return f"{before}{self.begin}\n{inside}{self.end}\n{after}"

    def outside(self, text: str) -> str:
        before, _, after = self.split(text)
        return before + after


# Hermes blocks a file for certain words in a comment, so these say little.
MARKDOWN = Markers("<!-- soulkeep: begin -->", "<!-- soulkeep: end -->")


def ignore_rules(connection: str) -> Markers:
    """At the end, since a later rule would overrule them."""
    return Markers(f"# soulkeep, {connection}: begin", f"# soulkeep, {connection}: end", at_end=True)
