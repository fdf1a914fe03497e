"""The dataclasses that describe what an import would do."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from identity import limits
from identity.errors import Invalid, Refusal
from identity.files import paths, roles
from identity.files.goals_file import GoalEntry
from transfer.importers.disk_lists import DiskList

if TYPE_CHECKING:
    from transfer.vault.manifest import AffirmedText, BaselineState, CoreValues

# Destinations that are not files.
MEMORIES, SETTINGS = "memories", "settings"
MAX_NAME_BYTES = 200


@dataclass
class File:
    path: str
    content: str | Callable[[], str]
    """The text, or a function that loads it from disk."""
    source: str
    unreviewed: bool = False
    reviewed_text: str | None = None
    """What an unreviewed file said when a person last saw it, if that is known."""
    locked: bool = False

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content()


@dataclass
class Note:
    """A memory to import. A time with no zone is in the owner's."""

    text: str
    occurred_at: datetime | None = None
    source: str = ""
    state: dict[str, Any] = field(default_factory=dict)
    """More fields of the Memory row, if a vault gives them."""
    number: int | None = None
    links: list[tuple[str, int]] = field(default_factory=list)
    """Each link's kind, and the `number` of its target."""


@dataclass(frozen=True)
class SetAside:
    """The reason why a rule suggests leaving a file out."""

    reason: str
    folder: str = ""
    """The folder, if the file was set aside with its whole folder."""


@dataclass
class Plan:
    name: str = ""
    """What the files call the agent."""
    formats: list[str] = field(default_factory=list)
    root: str = ""
    other_roots: list[str] = field(default_factory=list)

    is_vault: bool = False
    self_space: bool = True
    evolution: str = "adaptive"
    first_meeting: bool = False
    seed: dict[str, Any] | None = None
    files: dict[str, File] = field(default_factory=dict)
    """By the key of their stored path."""
    goals: list[GoalEntry] = field(default_factory=list)
    goals_file: File = field(default_factory=lambda: File(paths.GOALS, "", ""))
    """The state of the goals file. Its text comes from `goals`."""
    notes: DiskList[Note] = field(default_factory=DiskList)
    observations: list[dict[str, Any]] = field(default_factory=list)
    reminders: list[dict[str, Any]] = field(default_factory=list)
    sessions: list[dict[str, Any]] = field(default_factory=list)
    baselines: list["BaselineState"] = field(default_factory=list)
    first_texts: dict[str, "AffirmedText"] = field(default_factory=dict)
    marks: dict[str, "CoreValues"] = field(default_factory=dict)

    imported: dict[str, list[str]] = field(default_factory=dict)
    """Each source file's destinations."""
    skipped: dict[str, str] = field(default_factory=dict)
    set_aside: dict[str, SetAside] = field(default_factory=dict)
    """These files are also in `skipped`, unless the owner included them."""
    placeholder_goals: set[str] = field(default_factory=set)
    skipped_goals: dict[str, str] = field(default_factory=dict)
    """By title, the reason why a goal is skipped."""
    template_text: dict[str, list[str]] = field(default_factory=dict)
    """Each note's comments and placeholders, which become memories only if the owner asks."""
    includes_template_text: bool = False
    encodings: dict[str, str] = field(default_factory=dict)
    """By source path, for files whose encoding had to be guessed."""
    warnings: list[str] = field(default_factory=list)
    _name_collisions: Counter[str] = field(default_factory=Counter, repr=False)
    _texts: DiskList[str] = field(default_factory=DiskList, repr=False)

    def store_text(self, text: str) -> Callable[[], str]:
        """Move `text` to disk, and return a function that loads it."""
        self._texts.extend([text])
        return partial(self._texts.__getitem__, len(self._texts) - 1)

    def has(self, path: str) -> bool:
        return _make_key(path) in self.files

    def add_file(self, source: str, text: str, *choices: str, unreviewed: bool = False) -> File | None:
        """Put `text` at the first free path of `choices`, or else at a new path that loads like the last."""
        wanted = [_make_valid_path(path) for path in choices]
        existing = (self.files[_make_key(path)] for path in wanted if self.has(path))
        file = next((file for file in existing if file.text == text), None)
        if file is None:
            path = next((path for path in wanted if not self.has(path)), None) or self._find_free_path(
                wanted[-1]
            )
            try:
                limits.validate_file(text)
            except Refusal as refusal:
                if roles.get_role(path).load == roles.Load.WHOLE:
                    raise type(refusal)(f"{make_printable(source)}: {refusal.message}") from refusal
                self._skip_with_warning(source, path, refusal.message)
                return None
            file = self.files[_make_key(path)] = File(path, self.store_text(text), source)
        file.unreviewed |= unreviewed
        self.record_destination(source, file.path)
        return file

    def _find_free_path(self, path: str) -> str:
        role = roles.get_role(path)
        if role.is_one_file and role.load == roles.Load.WHOLE:
            path = f"core/{paths.get_stem(path)}.md"
        free = path
        while self.has(free):
            self._name_collisions[_make_key(path)] += 1
            free = _make_valid_path(path, f"-{self._name_collisions[_make_key(path)] + 1}")
        return free

    def add_notes(self, source: str, notes: list[Note]) -> None:
        self.notes.extend(notes)
        if notes:
            self.record_destination(source, MEMORIES)
        else:
            self.skipped[source] = "It has nothing to remember."

    def record_destination(self, source: str, destination: str) -> None:
        self.imported.setdefault(source, []).append(destination)

    def _skip_with_warning(self, source: str, path: str, reason: str) -> None:
        self.skipped[source] = reason
        self.warnings.append(f"{path}, from {make_printable(source)}, is left out. {reason}")


def _make_key(path: str) -> str:
    return paths.make_key(paths.get_stored_path(path))


def make_printable(path: str) -> str:
    """Make a source's path safe to store and show. File systems allow bytes that are not text."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff]", "\ufffd", path)


def _make_valid_path(path: str, ending: str = "") -> str:
    """Return `path` if Soulkeep allows it, or else the nearest allowed path. `ending` extends the stem."""
    try:
        return roles.canonicalize(f"{path[:-3]}{ending}{path[-3:]}")
    except Invalid:
        *folders, name = re.sub(r"(?i)\.(?:mdc?|markdown|txt)$", "", path).split("/")
        kept = [_sanitize_name(folder, MAX_NAME_BYTES // 5) for folder in folders[:4]]
        return roles.canonicalize("/".join([*kept, f"{_sanitize_name(name, MAX_NAME_BYTES)}{ending}.md"]))


def _sanitize_name(name: str, max_bytes: int) -> str:
    composed = unicodedata.normalize("NFKC", name)
    plain = "".join(char if char.isprintable() and char not in "/\\:" else "-" for char in composed)
    plain = re.sub(r"(?i)\.(?=md)", "-", plain)[:max_bytes]
    while max(len(plain.encode()), len(paths.make_key(plain).encode())) > max_bytes:
        plain = plain[:-1]
    return plain.strip(". ") or "untitled"
