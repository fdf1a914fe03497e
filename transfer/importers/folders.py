"""One agent's files as the readers see them. Each takes what it knows, and leaves the rest to the next."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from identity import encodings
from identity.errors import Invalid
from identity.files import paths
from transfer.importers import yaml_limits
from transfer.importers.plans import Plan, SetAside, printable
from transfer.platforms import file_layout

MARKDOWN = r"\.(?:md|markdown)"
TEXT_FILE = r".*\.(?:mdc?|markdown|txt)"
PLACEHOLDER_CHARS = 200
_LABEL = re.compile(rf"\A{re.escape(file_layout.UNREVIEWED_FILE)}[ \t]*(?:\r?\n){{0,2}}")


@dataclass
class Source:
    path: str
    """As the report names it."""
    name: str
    """Relative to the agent's folder."""
    read: Callable[[], bytes]
    included: bool = False
    """The owner asked for it, whatever a rule suggests."""

    @property
    def data(self) -> bytes:
        return self.read()

    @data.setter
    def data(self, data: bytes) -> None:
        self.read = lambda: data

    def skip_bytes(self, count: int) -> None:
        read = self.read
        self.read = lambda: read()[count:]

    @property
    def stem(self) -> str:
        return paths.get_stem(self.name)

    def decode(self) -> str:
        try:
            return encodings.decode(self.data)
        except Invalid as error:
            raise Invalid(f"{printable(self.path)}: {error.message}") from error

    def text(self) -> str:
        text = self.decode()
        yaml_limits.check_frontmatter(self.path, text)
        return text


class Folder:
    def __init__(self, sources: list[Source], plan: Plan, *, names: list[str], is_new: bool) -> None:
        self.plan = plan
        self.all_names = {source.name for source in sources}
        """Taken or not."""
        self.left_out: set[str] = set()
        """The names of the files that the owner left out."""
        self.names = [paths.make_key(name) for name in names]
        """What the agent may be called: the name that was given, and its folder's."""
        self.is_new = is_new
        self._left = {source.name: source for source in sources}
        self._by_key = defaultdict(list)
        for source in sources:
            self._by_key[paths.make_key(source.name)].append(source)

    def __len__(self) -> int:
        return len(self._left)

    def matching(self, pattern: str) -> list[Source]:
        """The files not yet taken whose whole name fits, in any case."""
        fits = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
        return [source for name, source in self._left.items() if fits(name)]

    def named(self, name: str) -> list[Source]:
        return [source for source in self._by_key.get(paths.make_key(name), ()) if source.name in self._left]

    def take(self, source: Source) -> None:
        del self._left[source.name]

    def skip(self, pattern: str, reason: str) -> None:
        for source in self.matching(pattern):
            self.drop(source, reason)

    def drop(self, source: Source, reason: str) -> None:
        self.take(source)
        self.plan.skipped[source.path] = reason

    def set_aside(self, source: Source, reason: str, folder: str = "") -> bool:
        """Skip a file unless the owner included it, and say whether it was skipped."""
        self.plan.set_aside.setdefault(source.path, SetAside(reason, folder))
        if not source.included:
            self.drop(source, reason)
        return not source.included

    def set_aside_all(self, pattern: str, reason: str) -> None:
        for source in self.matching(pattern):
            if re.fullmatch(TEXT_FILE, source.name, re.IGNORECASE | re.DOTALL):
                self.set_aside(source, reason)
            else:
                self.drop(source, reason)

    def texts(self, sources: list[Source], *, vital: bool = False) -> Iterator[tuple[Source, str]]:
        """Take `sources`, and give those that say something. An unreadable `vital` one is refused."""
        for source in sources:
            try:
                text = source.decode() if vital else encodings.decode(source.data)
            except Invalid as error:
                if vital:
                    raise
                self.drop(source, error.message)
                continue
            yaml_limits.check_frontmatter(source.path, text)
            if not text.strip():
                self.drop(source, "It is empty.")
            elif not (_is_stub(source, text) and self.set_aside(source, "It only describes its folder.")):
                self.take(source)
                yield source, text

    def keep(self, source: Source, text: str, *choices: str) -> None:
        """Keep a file word for word, as a self-file."""
        text, unreviewed = unlabelled(text)
        self.plan.add_file(source.path, text, *choices, unreviewed=unreviewed)


def unlabelled(text: str) -> tuple[str, bool]:
    """A file without the line that marks it as unreviewed in an export, and whether it had that line."""
    text, labels = _LABEL.subn("", text)
    return text, bool(labels)


def _is_stub(source: Source, text: str) -> bool:
    if source.stem.lower() != "readme":
        return False
    prose = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return len(prose) <= 2 and len("".join(prose)) <= PLACEHOLDER_CHARS
