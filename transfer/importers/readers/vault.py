"""Read Soulkeep's own vault. Texts come from the files, edits included, and their state from the manifest."""

import codecs
import re
from contextlib import suppress

from identity import encodings
from identity.errors import Refusal, TooLarge
from identity.files import goals_file, paths, roles
from transfer.importers import dates, goal_lists, splitting, yaml_limits
from transfer.importers.folders import Folder, Source
from transfer.importers.plans import SETTINGS, File, Note, Plan
from transfer.importers.readers import json_fields, unused_files
from transfer.vault import baselines, manifest, memory_notes
from transfer.vault.manifest import Manifest

TITLE = "Markdown folder from Soulkeep"


def read(folder: Folder) -> None:
    found = folder.find_named(manifest.PATH)
    if not found:
        return
    manifest_file = found[0]
    if json_fields.has_too_many_values(manifest_file.data):
        raise TooLarge(f"{manifest.PATH}: {json_fields.TOO_MANY_VALUES} Export the vault again.")
    plan, vault = folder.plan, manifest.parse(manifest_file.data)
    folder.take(manifest_file)
    plan.record_destination(manifest_file.path, SETTINGS)
    plan.is_vault = True
    plan.self_space, plan.evolution = vault.self_space, vault.evolution
    plan.first_meeting = vault.first_meeting
    plan.seed = vault.seed.model_dump(mode="json") if vault.seed else None
    if not any(roles.get_role(name) is roles.GOALS for name in folder.left_out):
        plan.goals = vault.list_goals()
    plan.observations = [row.model_dump() for row in vault.observations]
    plan.reminders = [row.model_dump() for row in vault.reminders]
    plan.sessions = [row.model_dump() for row in vault.sessions]
    baselines.drop_files(vault, folder.left_out)
    plan.baselines, plan.first_texts, plan.marks = vault.baselines, vault.first_texts, vault.marks
    folder.skip(r"\.soulkeep/exported\.json", "It is only a list of what the export wrote.")

    for path, state in vault.files.items():
        sources = folder.find_named(path)[:1]
        for source in sources:
            folder.take(source)
        if state.text is not None:
            sources = [Source(manifest_file.path, path, state.text.encode)]
        for source in sources:
            if file := _add_file(plan, vault, source, path):
                file.locked, file.unreviewed = state.locked, state.unreviewed
                file.reviewed_text = state.reviewed_text

    for source, text in folder.take_texts(folder.find_matching(rf"{re.escape(vault.memories)}/.+\.md")):
        plan.add_notes(source.path, _parse_notes(source, text))
    plan.notes.sort(key=lambda note: (note.number is None, note.number))
    unused_files.read(folder)
    # A page that was added after the export is a self-file too, unless it is a daily note.
    for source in folder.find_matching(r"(?!\.)(?!.*/\.).+\.md"):
        is_daily = roles.get_role(source.name) is roles.OTHER and dates.find_date(source.stem)
        if not is_daily and encodings.is_text(source.data):
            folder.take(source)
            _add_file(plan, vault, source, source.name)


def _add_file(plan: Plan, vault: Manifest, source: Source, path: str) -> File | None:
    text = source.decode()
    if source.data.startswith(codecs.BOM_UTF8):
        # Decoding drops the byte order mark, which was part of the exported text.
        text = f"\ufeff{text}"
    if path not in vault.files:
        yaml_limits.check_frontmatter(source.path, text)
    if roles.get_role(path) is not roles.GOALS:
        return plan.add_file(source.path, text, path)
    earlier, shown = vault.split_goals()
    with suppress(Refusal):
        if goals_file.format_entries(goals_file.parse(text)) == goals_file.format_entries(shown):
            plan.record_destination(source.path, paths.GOALS)
            plan.goals_file.source = source.path
            return plan.goals_file
    plan.goals = []
    goal_lists.add(plan, source.path, text)
    titles = {goal.title for goal in plan.goals}
    plan.goals[:0] = [goal for goal in earlier if goal.title not in titles]
    return plan.goals_file


def _parse_notes(source: Source, text: str) -> list[Note]:
    listed, other_text = memory_notes.parse(source.path, text)
    return listed + splitting.split_note(source.path, other_text, name=source.name)
