"""The optional parts of a self space: notes about itself, a journal, session logs and relationships."""

from collections.abc import Iterable
from functools import cache

import yaml

from presets.catalog import Note, shipped
from presets.derivation.records import RELATIONSHIPS
from presets.prose.writer import Writer, document, paragraph, quoted

NOTES = "self/memory/"
MOST_NOTES = 4


@cache
def _shared_notes() -> dict[str, Note]:
    return {key: Note.model_validate(note) for key, note in shipped("notes").items()}


def files(writer: Writer) -> dict[str, str]:
    shared = writer.shared
    found = _notes(writer) if writer.keeps("memory") else {}
    if writer.keeps("relationships"):
        found[RELATIONSHIPS] = document(
            "# The people I work with",
            shared("relationships.opening"),
            "## You",
            shared(f"relationships.{writer.derivation.relationship}"),
            quoted(shared("asked.people"), writer.said("people")),
            "## Everyone else",
            shared("relationships.others"),
        )
    if writer.keeps("journal"):
        found["self/journal/about-this-journal.md"] = document("# About this journal", shared("journal"))
    if writer.keeps("sessions"):
        found["self/sessions/about-these-logs.md"] = document("# About these logs", shared("sessions"))
    return found


def note_titles(paths: Iterable[str]) -> list[str]:
    return [path.removeprefix(NOTES).removesuffix(".md") for path in paths if path.startswith(NOTES)]


def _notes(writer: Writer) -> dict[str, str]:
    """Notes on what the owner asked for come first. None claims experience that the agent has not had."""
    shared = _shared_notes()
    asked = [shared[signal.value] for signal in writer.derivation.signals if signal.value in shared]
    own = [note for domain in writer.domains for note in domain.notes]
    by_title = {note.title: note for note in [*asked[:2], *own, shared["beginning"], shared["evidence"]]}
    notes = list(by_title.values())[: min(MOST_NOTES, max(2, len(by_title) - 1))]
    written = {}
    for note, neighbour in zip(notes, [*notes[1:], notes[0]], strict=True):
        description = yaml.safe_dump(
            {"description": writer.say(note.description)}, allow_unicode=True, width=999
        )
        written[f"{NOTES}{note.title}.md"] = document(
            f"---\n{description}---",
            f"# {note.title}",
            writer.say(note.body),
            paragraph(writer.shared("note_links", link=f"[[{neighbour.title}]]")),
        )
    return written
