"""One agent's files during an import. Each reader takes the files that it knows, and leaves the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from identity import encodings
from identity.errors import Invalid
from identity.files import paths
from transfer.importers import yaml_limits
from transfer.importers.plans import Plan, SetAside, make_printable
from transfer.platforms import file_layout

MARKDOWN = r"\.(?:md|markdown)"
TEXT_FILE = r".*\.(?:mdc?|markdown|txt)"
MAX_STUB_README_CHARS = 200
_UNREVIEWED_LABEL = re.compile(rf"\A{re.escape(file_layout.UNREVIEWED_FILE)}[ \t]*(?:\r?\n){{0,2}}")


@dataclass
class Source:
    path: str
    """The path that the report shows."""
    name: str
    """The path relative to the agent's folder."""
    read: Callable[[], bytes]
    included: bool = False
    """True if the owner asked for the file, even if a rule sets it aside."""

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
            raise Invalid(f"{make_printable(self.path)}: {error.message}") from error

    def text(self) -> str:
        text = self.decode()
        yaml_limits.check_frontmatter(self.path, text)
        return text


class Folder:
    def __init__(self, sources: list[Source], plan: Plan, *, names: list[str], is_new: bool) -> None:
        self.plan = plan
        self.all_names = {source.name for source in sources}
        """The names of all files, including those that a reader has taken."""
        self.left_out: set[str] = set()
        """The names of the files that the owner left out."""
        self.names = [paths.make_key(name) for name in names]
        """The agent's possible names: the one that the owner gave, and its folder's."""
        self.is_new = is_new
        self._remaining = {source.name: source for source in sources}
        self._by_key = defaultdict(list)
        for source in sources:
            self._by_key[paths.make_key(source.name)].append(source)

    def __len__(self) -> int:
        return len(self._remaining)

    def find_matching(self, pattern: str) -> list[Source]:
        """Find the files not yet taken whose whole name matches `pattern`, ignoring case."""
        matches = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
        return [source for name, source in self._remaining.items() if matches(name)]

    def find_named(self, name: str) -> list[Source]:
        return [
            source for source in self._by_key.get(paths.make_key(name), ()) if source.name in self._remaining
        ]

    def take(self, source: Source) -> None:
        """Mark a file as handled, so that later readers do not see it."""
        del self._remaining[source.name]

    def skip(self, pattern: str, reason: str) -> None:
        for source in self.find_matching(pattern):
            self.drop(source, reason)

    def drop(self, source: Source, reason: str) -> None:
        self.take(source)
        self.plan.skipped[source.path] = reason

    def set_aside(self, source: Source, reason: str, folder: str = "") -> bool:
        """Skip a file unless the owner included it, and return whether it was skipped."""
        self.plan.set_aside.setdefault(source.path, SetAside(reason, folder))
        if not source.included:
            self.drop(source, reason)
        return not source.included

    def set_aside_all(self, pattern: str, reason: str) -> None:
        for source in self.find_matching(pattern):
            if re.fullmatch(TEXT_FILE, source.name, re.IGNORECASE | re.DOTALL):
                self.set_aside(source, reason)
            else:
                self.drop(source, reason)

    def take_texts(self, sources: list[Source], *, required: bool = False) -> Iterator[tuple[Source, str]]:
        """Take `sources`, and yield each with its text, except empty files and stub READMEs.

        An unreadable file is skipped, or raises an error if it is `required`.
        """
        for source in sources:
            try:
                text = source.decode() if required else encodings.decode(source.data)
            except Invalid as error:
                if required:
                    raise
                self.drop(source, error.message)
                continue
            yaml_limits.check_frontmatter(source.path, text)
            if not text.strip():
                self.drop(source, "It is empty.")
            elif not (
                _is_stub_readme(source, text) and self.set_aside(source, "It only describes its folder.")
            ):
                self.take(source)
                yield source, text

    def keep(self, source: Source, text: str, *choices: str) -> None:
        """Add a file to the plan word for word, as a self-file at the first free path of `choices`."""
        text, unreviewed = strip_unreviewed_label(text)
        self.plan.add_file(source.path, text, *choices, unreviewed=unreviewed)


def strip_unreviewed_label(text: str) -> tuple[str, bool]:
    """Remove the line that marks an exported file as unreviewed, and return whether there was one."""
    text, labels = _UNREVIEWED_LABEL.subn("", text)
    return text, bool(labels)


def _is_stub_readme(source: Source, text: str) -> bool:
    if source.stem.lower() != "readme":
        return False
    prose = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return len(prose) <= 2 and len("".join(prose)) <= MAX_STUB_README_CHARS
