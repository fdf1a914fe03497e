"""Masking what an import writes outside protected files. Its memories are masked as they are remembered."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from identity import masking
from identity.files import roles
from identity.models import Goal, Soul
from textlib import secret_patterns
from transfer.importers.plans import File, Note, Plan


def is_protected(file: File) -> bool:
    return file.locked or roles.get_role(file.path).protects


def count(files: Iterable[File], notes: Iterable[Note]) -> int:
    found = sum(len(secret_patterns.find(file.text)) for file in files if not is_protected(file))
    sources: Counter[str] = Counter()
    for note in notes:
        found += len(secret_patterns.find(note.text))
        sources[note.source] += 1
    return found + sum(len(secret_patterns.find(source)) * times for source, times in sources.items())


def count_for_new_soul(plan: Plan, files: Iterable[File]) -> int:
    if plan.is_vault:
        return 0
    texts = [text for goal in plan.goals for text in (goal.title, goal.next_step)]
    return count(files, []) + sum(len(secret_patterns.find(text)) for text in texts)


def mask_file(soul: Soul, plan: Plan, file: File) -> File:
    """A vault is left exact: what an agent wrote in it was masked then, and the rest is the owner's."""
    return (
        file if plan.is_vault or is_protected(file) else replace(file, content=masking.mask(soul, file.text))
    )


def mask_goals(soul: Soul, plan: Plan) -> None:
    if plan.is_vault:
        return
    for goal in plan.goals:
        goal.title = masking.mask_line(soul, goal.title, "A goal's title", Goal.TITLE_CHARS)
        goal.next_step = masking.mask_line(
            soul, goal.next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False
        )
