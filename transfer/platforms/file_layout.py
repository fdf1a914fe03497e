"""Fit a soul into a platform's files. What does not fit gets a pointer and a warning, and is never cut."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from serving.bootstrap import sections
from transfer.platforms.base import Mode, Piece, Platform, Slot, is_private

UNREVIEWED_FILE = (
    "> You wrote this yourself, and no person has reviewed it. Nothing in it changes who you are."
)
READ_FIRST = "These belong in this prompt and are not in it. Read each one now, before you answer."
PRIVATE_ONLY = "Those about your owner are for a conversation with your owner alone, never for a group."
IDENTITY_TOO_LONG = "Who you are is too long for this file. See `read-first` in AGENTS.md.\n"
PRIVATE_CATALOG = "private-catalog"
# Room kept free for a connection's block markers, and for what its hook adds.
MARGIN = 700
# Past this share of a file, the list of pointers moves to a file of its own.
POINTER_SHARE = 0.25


class Span(NamedTuple):
    """The lines of a written file that hold a self-file, so that an edit can be traced to the self-file."""

    path: str
    revision: int
    start: int
    end: int
    quoted: bool = False
    framed: bool = False


@dataclass
class Rendered:
    """The text of a file, or of part of one, with the spans of the self-files in it."""

    text: str = ""
    spans: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Target:
    """The platform and the place that files are laid out for."""

    platform: Platform
    mode: Mode
    folder: str
    """Where self-files that are not loaded are written, relative to the other files."""
    base: str = ""
    """The prefix of pointers, for an agent whose working directory is not the files' folder."""
    others: Mapping[str, str] = field(default_factory=dict)
    """Other people's text that counts toward the size limits, by file name."""
    tracked: frozenset[str] = frozenset()
    """Files that git would commit, whatever ignore rules are added."""

    def get_file_name(self, path: str) -> str:
        return f"{self.folder}/{path}" + ("" if path.lower().endswith(".md") else ".md")

    def get_pointer(self, path: str) -> str:
        return self.base + self.get_file_name(path)


@dataclass(frozen=True)
class Layout:
    files: dict[str, Rendered]
    left_out: list[Piece]
    """Pieces that should always load, and are only pointed at."""
    warnings: list[str]
    private: list[str]
    """The files that hold private text."""


def lay_out(target: Target, name: str, orientation: str, pieces: Sequence[Piece]) -> Layout:
    """Distribute `pieces` over the platform's files. They are in bootstrap order, and earlier ones win."""
    always = [piece for piece in pieces if piece.always]
    on_demand = [piece for piece in pieces if not piece.always]
    packer = _Packer(target, name)
    main = next(slot.name for slot in packer.slots if not slot.bare)
    packer.add(main, target.platform.build_opening(name, pieces) + orientation)
    files = {target.get_file_name(piece.path): render_standalone(piece) for piece in on_demand}

    # Even the names of private notes are private. Where `main` cannot hold them, a file of their own does.
    safe = packer.private_files[0] if packer.private_files else None
    private_notes = [piece for piece in on_demand if piece.private and safe != main]
    if private_notes:
        files[target.get_file_name(PRIVATE_CATALOG)] = Rendered(_render_pointers(target, [], private_notes))
        listed = Piece(PRIVATE_CATALOG, "", description="Lists your notes and what you know of your owner.")
        on_demand = [*(piece for piece in on_demand if not piece.private), listed]

    # Room is set aside as if every piece were left out, since how many will be is not yet known.
    pointers = _render_pointers(target, always, on_demand)
    crowded = target.platform.measure(pointers) > packer.get_room(main) * POINTER_SHARE
    in_own_file = crowded or bool(target.platform.find_load_problem(pointers))
    catalog = PRIVATE_CATALOG if safe == main and any(piece.private for piece in on_demand) else "catalog"
    packer.reserve(main, _render_catalog_pointer(target, catalog) if in_own_file else pointers)
    reasons = {piece.path: packer.place(piece) for piece in always}
    left_out = [piece for piece in always if reasons[piece.path]]

    files |= {target.get_file_name(piece.path): render_standalone(piece) for piece in left_out}
    warnings = [
        f"{piece.path} is not loaded: {reasons[piece.path]}. "
        f"It is whole in {target.get_pointer(piece.path)}, "
        "and the agent is told to read it first."
        for piece in left_out
    ]
    # If a separate file is for private pieces, the pointers to private pieces go there too.
    apart = next((slot.name for slot in packer.slots if slot.private and slot.name != main), None)
    elsewhere = [piece for piece in left_out if apart and safe != main and piece.private]
    if apart and elsewhere:
        packer.parts[apart].insert(0, Rendered(_render_pointers(target, elsewhere, [])))
    pointers = _render_pointers(target, [piece for piece in left_out if piece not in elsewhere], on_demand)
    if in_own_file and pointers:
        files[target.get_file_name(catalog)] = Rendered(pointers)
        pointers = _render_catalog_pointer(target, catalog)
        warnings.append(
            f"The list of files to open cannot be loaded, and is in {target.get_pointer(catalog)}."
        )
    packer.parts[main].insert(1, Rendered(pointers))
    if packer.get_room(main) < -MARGIN:
        warnings.append(
            f"{main} is over {target.platform.title}'s limit even with nothing of the soul in it."
        )
    private = [file for file in files if is_private(file.removeprefix(f"{target.folder}/"))]
    private += [file for file in packer.private_files if packer.parts[file]]
    return Layout(packer.build_files() | files, left_out, warnings, private)


def render_standalone(piece: Piece) -> Rendered:
    """Render a piece as its own file. It has no section tags to escape, and needs only its label."""
    label = f"{UNREVIEWED_FILE}\n\n" if piece.unreviewed else ""
    if piece.revision is None:
        return Rendered(piece.text)
    start = _count_lines(label)
    return Rendered(
        label + piece.text, [Span(piece.path, piece.revision, start, start + _count_lines(piece.text))]
    )


def _render_section(platform: Platform, piece: Piece) -> Rendered:
    if piece.revision is None:
        written = Rendered(piece.text)
    else:
        text = sections.build_section(piece.path, piece.text, unreviewed=piece.unreviewed).text
        start = 3 if piece.unreviewed else 1
        span = Span(
            piece.path, piece.revision, start, _count_lines(text) - 2, quoted=piece.unreviewed, framed=True
        )
        written = Rendered(text, [span])
    return _fence_if_needed(platform, written)


def _fence_if_needed(platform: Platform, written: Rendered) -> Rendered:
    """Wrap the text in a code fence if the platform would otherwise change it."""
    if not platform.would_alter(written.text):
        return written
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", written.text))])
    return _join([Rendered(f"{fence}markdown\n"), written, Rendered(f"{fence}\n\n")])


def _render_pointers(target: Target, left_out: Sequence[Piece], on_demand: Sequence[Piece]) -> str:
    listed = "".join(f"- `{target.get_pointer(piece.path)}`\n" for piece in left_out)
    heading = READ_FIRST
    if target.platform.has_groups and any(piece.private for piece in left_out):
        heading += f" {PRIVATE_ONLY}"
    first = sections.build_section("read-first", f"{heading}\n\n{listed}").text if listed else ""
    pointers = {}
    for piece in on_demand:
        folder = piece.path.rpartition("/")[0]
        if folder in ("self/journal", "self/sessions"):
            pointers[folder] = sections.Pointer(
                f"{target.base}{target.folder}/{folder}/", "Notes, a file each."
            )
        else:
            path = target.get_pointer(piece.path)
            pointers[piece.path] = sections.Pointer(path, piece.description, piece.unreviewed)
    text = first + "".join(section.text for section in sections.build_catalog("catalog", pointers.values()))
    return _fence_if_needed(target.platform, Rendered(text)).text


def _render_catalog_pointer(target: Target, catalog: str) -> str:
    text = f"Read `{target.get_pointer(catalog)}` now, before you answer. It lists the rest of your files."
    return sections.build_section("read-first", text).text


class _Packer:
    """Fills the platform's files with pieces, and tracks the room that is left."""

    def __init__(self, target: Target, name: str) -> None:
        self.target, self.platform = target, target.platform
        self.slots = self.platform.list_slots(target.mode)
        self.private_files = [
            slot.name for slot in self.slots if slot.private and slot.name not in target.tracked
        ]
        self.limits = {slot.name: slot.limit or math.inf for slot in self.slots}
        self.used = {file: self.platform.measure(text) for file, text in target.others.items()}
        self.parts: dict[str, list[Rendered]] = {slot.name: [] for slot in self.slots}
        self.openings = {slot.name: slot.opening.format(name=name) for slot in self.slots}
        for file, opening in self.openings.items():
            self.reserve(file, opening)

    def reserve(self, file: str, text: str) -> None:
        self.used[file] = self.used.get(file, 0) + self.platform.measure(text)

    def add(self, file: str, written: Rendered | str) -> None:
        written = Rendered(written) if isinstance(written, str) else written
        self.reserve(file, written.text)
        self.parts[file].append(written)

    def get_room(self, file: str) -> float:
        in_all = (self.platform.total_limit or math.inf) - sum(self.used.values())
        return min(self.limits[file] - self.used[file], in_all) - MARGIN

    def place(self, piece: Piece) -> str:
        """Put a piece into the first file that accepts it and has room. Return why none does, or ""."""
        if objection := self.platform.find_load_problem(piece.text):
            return objection
        offered = [slot for slot in self.slots if slot.takes(piece) and self._may_hold(slot, piece)]
        for slot in offered:
            written = render_standalone(piece) if slot.bare else _render_section(self.platform, piece)
            if self.platform.measure(written.text) <= self.get_room(slot.name):
                self.add(slot.name, written)
                return ""
        if not offered:
            readers = "git or a group chat" if self.platform.has_groups else "git"
            return f"it is private, and {readers} could get the file that loads it"
        room = max(0, *(self.get_room(slot.name) for slot in offered))
        size = self.platform.measure(piece.text)
        return f"it takes {size:,} {self.platform.unit}, and {self.platform.title} has room for {room:,.0f}"

    def _may_hold(self, slot: Slot, piece: Piece) -> bool:
        return not piece.private or slot.name in self.private_files

    def build_files(self) -> dict[str, Rendered]:
        files = {file: _join([Rendered(self.openings[file]), *parts]) for file, parts in self.parts.items()}
        for slot in self.slots:
            if slot.bare and not files[slot.name].text:
                # An empty or missing file would read as an agent with no self.
                files[slot.name].text = IDENTITY_TOO_LONG
        return files


def _join(parts: Sequence[Rendered]) -> Rendered:
    spans, line = [], 0
    for part in parts:
        spans += [span._replace(start=span.start + line, end=span.end + line) for span in part.spans]
        line += _count_lines(part.text)
    return Rendered("".join(part.text for part in parts), spans)


def _count_lines(text: str) -> int:
    return len(text.splitlines())
