"""The optional parts of a self space: notes about itself, a journal, session logs and relationships."""

from collections.abc import Iterable
from functools import cache

import yaml

from identity.files import roles
from presets.catalog import NoteTemplate, load_data_file
from presets.prose.writer import Writer, join_blocks, join_sentences

NOTES = "self/memory/"
MAX_NOTES = 4


@cache
def _load_shared_notes() -> dict[str, NoteTemplate]:
    return {key: NoteTemplate.model_validate(note) for key, note in load_data_file("notes").items()}


def write_files(writer: Writer) -> dict[str, str]:
    shared = writer.shared
    found = _write_notes(writer) if writer.keeps("memory") else {}
    if writer.keeps("relationships"):
        found[roles.RELATIONSHIPS.pattern] = join_blocks(
            "# The people I work with",
            shared("relationships.opening"),
            "## You",
            shared(f"relationships.{writer.derivation.relationship}"),
            "## Everyone else",
            shared("relationships.others"),
        )
    if writer.keeps("journal"):
        found["self/journal/about-this-journal.md"] = join_blocks("# About this journal", shared("journal"))
    if writer.keeps("sessions"):
        found["self/sessions/about-these-logs.md"] = join_blocks("# About these logs", shared("sessions"))
    return found


def list_note_titles(paths: Iterable[str]) -> list[str]:
    return [path.removeprefix(NOTES).removesuffix(".md") for path in paths if path.startswith(NOTES)]


def _write_notes(writer: Writer) -> dict[str, str]:
    """Write the agent's first notes about itself. No note may claim experience that it has not had."""
    shared = _load_shared_notes()
    own = [note for domain in writer.domains for note in domain.notes]
    by_title = {note.title: note for note in [*own, shared["beginning"], shared["evidence"]]}
    notes = list(by_title.values())[: min(MAX_NOTES, max(2, len(by_title) - 1))]
    written = {}
    for note, neighbour in zip(notes, [*notes[1:], notes[0]], strict=True):
        description = yaml.safe_dump(
            {"description": writer.say(note.description)}, allow_unicode=True, width=999
        )
        written[f"{NOTES}{note.title}.md"] = join_blocks(
            f"---\n{description}---",
            f"# {note.title}",
            writer.say(note.body),
            join_sentences(writer.shared("note_links", link=f"[[{neighbour.title}]]")),
        )
    return written
