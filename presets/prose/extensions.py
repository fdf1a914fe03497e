"""The optional parts of a self space: notes about itself, a journal, session logs and relationships."""

from collections.abc import Iterable
from functools import cache

import yaml

from identity.files import roles
from presets.catalog import Note, shipped
from presets.prose.writer import Writer, document, paragraph

NOTES = "self/memory/"
MAX_NOTES = 4


@cache
def _shared_notes() -> dict[str, Note]:
    return {key: Note.model_validate(note) for key, note in shipped("notes").items()}


def files(writer: Writer) -> dict[str, str]:
    shared = writer.shared
    found = _notes(writer) if writer.keeps("memory") else {}
    if writer.keeps("relationships"):
        found[roles.RELATIONSHIPS.pattern] = document(
            "# The people I work with",
            shared("relationships.opening"),
            "## You",
            shared(f"relationships.{writer.derivation.relationship}"),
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
    """Write the agent's first notes about itself. No note may claim experience that it has not had."""
    shared = _shared_notes()
    own = [note for domain in writer.domains for note in domain.notes]
    by_title = {note.title: note for note in [*own, shared["beginning"], shared["evidence"]]}
    notes = list(by_title.values())[: min(MAX_NOTES, max(2, len(by_title) - 1))]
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
