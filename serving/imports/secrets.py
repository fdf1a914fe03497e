"""Masking what an import writes outside protected files. Its memories are masked as they are remembered."""

from collections.abc import Iterable

from identity import masking, roles
from identity.masking import rules
from identity.models import Goal, Soul
from serving.imports.plans import File, Note, Plan


def is_protected(file: File) -> bool:
    return file.locked or roles.of(file.path).protects


def count(files: Iterable[File], notes: Iterable[Note]) -> int:
    texts = [text for note in notes for text in (note.text, note.source)]
    texts += [file.text for file in files if not is_protected(file)]
    return sum(len(rules.find(text)) for text in texts)


def count_for_new_soul(plan: Plan, files: Iterable[File]) -> int:
    if plan.is_vault:
        return 0
    texts = [text for goal in plan.goals for text in (goal.title, goal.next_step)]
    return count(files, []) + sum(len(rules.find(text)) for text in texts)


def mask_for_new_soul(soul: Soul, plan: Plan, files: Iterable[File]) -> None:
    """A vault is left exact: what an agent wrote in it was masked then, and the rest is the owner's."""
    if plan.is_vault:
        return
    for file in files:
        if not is_protected(file):
            file.text = masking.mask(soul, file.text)
    for goal in plan.goals:
        goal.title = masking.mask_line(soul, goal.title, "A goal's title", Goal.TITLE_CHARS)
        goal.next_step = masking.mask_line(
            soul, goal.next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False
        )
