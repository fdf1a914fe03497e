"""Import Soulkeep's export for a platform. Self-files return to their paths; generated text is dropped."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass

from identity import encodings
from identity.files import paths, roles
from serving import self_knowledge
from serving.bootstrap import sections
from transfer.importers import goal_lists, splitting
from transfer.importers.folders import Folder, Source, strip_unreviewed_label
from transfer.importers.plans import Plan
from transfer.platforms.base import MEMORIES
from transfer.platforms.openclaw import USER_FILE, OpenClaw
from transfer.vault import manifest, memory_notes

TITLE = "Soulkeep export"
GENERATED = "Soulkeep generated it, and writes it anew for each export."
_LOADED = (
    r"(?:claude|agents|gemini|soul|identity|memory)\.md|(?:\.claude/|\.cursor/)?rules/soulkeep(?:-private)?\.mdc?"
    r"|\.soulkeep/hermes/private-context\.md|(?:\.gemini/|\.opencode/)?soulkeep\.md"
)
_LOADED_PATH = re.compile(rf"(?:^|(?<=/))(?:{_LOADED})$", re.IGNORECASE)
_ON_DEMAND = r"(?:soul|\.soulkeep/[^/]+)/"
_MEMORY_PAGES = rf"(?:soul/{MEMORIES}|{OpenClaw.memory_folder})[^/]+\.md"
_ENVIRONMENT = re.compile(
    r'^<section name="environment">\r?\nSoul: (.*)\n(?:.*\n)?Self space: (on|off)\b', re.MULTILINE
)
_GENERATED_NAMES = (
    "environment",
    "baseline",
    "working-memory",
    "catalog",
    "shared-catalog",
    "private-catalog",
    "read-first",
)
_TAG = re.compile(r'^(?:(`{3,})markdown\n)?<section name="([^"\n]+)">\n|^</section>$', re.MULTILINE)
# What the platforms' modules put around the sections.
_FRAMING = re.compile(
    r"^<!-- soulkeep: (?:begin|end) -->\n?"
    r"|\A---\ndescription: [^\n]*Soulkeep\nalwaysApply: true\n---\n"
    r"|\A# Identity\n\n- \*\*Name:\*\* [^\n]*\n(?=\s*\Z)"
    r"|^# Start here\n\nYou are [^\n]*\n\nIn short: [^\n]*\n",
    re.MULTILINE,
)


@dataclass
class _Section:
    name: str
    fence: str
    start: int
    body_start: int
    body_end: int | None = None


def _restore_line_ends(text: str) -> str:
    """Undo an editor's changes to line ends, which show in a section tag that does not end in a bare LF."""
    if re.search(r'(?:\A|[\r\n])(?:<section name="[^"\r\n]+">|</section>)(?:[ \t]+[\r\n]|\r)', text):
        text = re.sub(r"\r\n?", "\n", text)
        return re.sub(r'(?m)^(<section name="[^"\n]+">|</section>)[ \t]+$', r"\1", text)
    return text


def find_export_folder(path: str, files: Mapping[str, bytes]) -> str | None:
    """Return the export's folder if `path` is an export's main file, or else None."""
    found = _LOADED_PATH.search(path)
    data = files[path] if found else b""
    if found and encodings.is_text(data) and _ENVIRONMENT.search(_restore_line_ends(encodings.decode(data))):
        return path[: found.start()]
    return None


def read(folder: Folder) -> None:
    plan = folder.plan
    loaded = {
        source.name: _restore_line_ends(source.text())
        for source in folder.find_matching(_LOADED)
        if encodings.is_text(source.data)
    }
    environment = next(filter(None, map(_ENVIRONMENT.search, loaded.values())), None)
    if environment or manifest.PATH in folder.all_names:
        folder.skip(r"(?-i:WARNINGS\.txt)", GENERATED)
    if not environment:
        return
    plan.name, plan.self_space = environment[1].strip(), environment[2] == "on"
    folder.skip(rf"(?:.*/)?skills/{self_knowledge.SKILL_NAME}/.*|\.soulkeep/exported\.json", GENERATED)
    for source in folder.find_named("USER.md"):
        if source.data.strip() == USER_FILE.strip().encode():
            folder.drop(source, GENERATED)
    for source, text in folder.take_texts(folder.find_matching(_MEMORY_PAGES)):
        listed, added = memory_notes.parse(source.path, text)
        plan.add_notes(source.path, listed + splitting.split_note(source.path, added, name=source.name))
    plan.notes.sort(key=lambda note: (note.number is None, note.number))

    bare = []
    for source in folder.find_matching(_LOADED):
        text = loaded.get(source.name, "")
        if source.stem.lower() == "soul" and not _ENVIRONMENT.search(text) and not _is_generated(text):
            bare.append(source)
        elif text:
            _read_sections(folder, source, text)
    for source in folder.find_matching(rf"{_ON_DEMAND}.+\.md"):
        path, text = re.sub(f"(?i)^{_ON_DEMAND}", "", source.name), source.text()
        if path.removesuffix(".md") in _GENERATED_NAMES and _is_generated(text):
            folder.drop(source, GENERATED)
        else:
            folder.take(source)
            _add_file(plan, source, path, *strip_unreviewed_label(text))
    for source in bare:
        # In place of an identity that did not fit, this file has one line that points at it.
        if plan.has(paths.IDENTITY) and re.fullmatch(r"[^\n]*`read-first`[^\n]*\s*", loaded[source.name]):
            folder.drop(source, GENERATED)


def _is_generated(text: str) -> bool:
    found = _TAG.match(text.replace("\r\n", "\n"))
    return bool(found and found[2] in _GENERATED_NAMES)


def _read_sections(folder: Folder, source: Source, text: str) -> None:
    outside, position = [], 0
    for section in _find_sections(text):
        outside.append(text[position : section.start])
        position = (section.body_end or 0) + len("</section>")
        if section.fence and text.startswith(f"\n\n{section.fence}\n", position):
            position += len(section.fence) + 3
        if section.name not in _GENERATED_NAMES:
            _add_file(
                folder.plan, source, section.name, *_unquote(text[section.body_start : section.body_end])
            )
    rest = _FRAMING.sub("", "".join([*outside, text[position:]]))
    if not rest.strip():
        folder.drop(source, GENERATED)
    elif rest != text:
        # The user added text of their own. Later readers see only that text.
        source.data = f"{rest.strip()}\n".encode()


def _find_sections(text: str) -> list[_Section]:
    """Find the sections. A file may itself hold the tags, so each runs to its last closing tag."""
    found: list[_Section] = []
    for tag in _TAG.finditer(text):
        if tag[2] is None:
            if found:
                found[-1].body_end = tag.start()
        elif not found or found[-1].body_end is not None:
            name = html.unescape(tag[2])
            if name in _GENERATED_NAMES or name.lower().endswith(".md"):
                found.append(_Section(name, tag[1] or "", tag.start(), tag.end()))
    return [section for section in found if section.body_end is not None]


def _unquote(body: str) -> tuple[str, bool]:
    if not body.startswith(sections.UNREVIEWED):
        return body, False
    lines = body.removeprefix(sections.UNREVIEWED).removeprefix("\n\n").splitlines(keepends=True)
    return "".join(re.sub("^> ?", "", line) for line in lines), True


def _add_file(plan: Plan, source: Source, path: str, text: str, unreviewed: bool) -> None:
    if roles.get_role(path) is roles.GOALS:
        goal_lists.add(plan, source.path, text, unreviewed=unreviewed)
    else:
        plan.add_file(source.path, text, path, unreviewed=unreviewed)
