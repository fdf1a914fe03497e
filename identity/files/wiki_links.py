"""Find and resolve `[[wiki links]]` between self-files."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from identity.files import paths
from textlib import markdown
from textlib.syntax import WIKI_LINK

_LINK_OR_CODE = re.compile(rf"`[^`\n]*`|{WIKI_LINK}")


class Link(NamedTuple):
    target: str
    label: str

    @classmethod
    def parse(cls, inside: str) -> "Link":
        """Read `target`, `target|label` or `target#heading`."""
        target, _, label = inside.partition("|")
        return cls(target.partition("#")[0].strip(), label.strip() or target.strip())


def find_links(content: str) -> list[Link]:
    if "[[" not in content:
        return []
    prose = markdown.blank_code_blocks(content)
    return [Link.parse(match[1]) for match in _LINK_OR_CODE.finditer(prose) if match[1]]


class Resolver:
    """Finds a link's file by its whole path, or else by the end of its path, as Obsidian does."""

    def __init__(self, file_paths: Iterable[str]) -> None:
        self._by_name: dict[str, str] = {}
        # Where two files share a name, the soul's own wins, and then the one nearest the top.
        for path in sorted(file_paths, key=lambda path: (paths.is_shared(path), path.count("/"), path)):
            for spelling in (path, paths.ALTERNATE_PATHS.get(path, path)):
                parts = self._normalise(spelling).split("/")
                for start in range(len(parts)):
                    self._by_name.setdefault("/".join(parts[start:]), path)

    @staticmethod
    def _normalise(target: str) -> str:
        return paths.make_key(target).removesuffix(".md")

    def resolve(self, target: str) -> str | None:
        return self._by_name.get(self._normalise(target))

    def points_at(self, content: str, path: str) -> bool:
        return any(self.resolve(link.target) == path for link in find_links(content))
