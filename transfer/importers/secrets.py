"""Count and mask the secrets in an import's unprotected files and goals. Memories are masked when stored."""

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
    """Mask a file, except in a vault: the agent's text there is already masked, the rest is the owner's."""
    if plan.is_vault or is_protected(file):
        return file
    return replace(file, content=masking.mask(soul, file.text))


def mask_goals(soul: Soul, plan: Plan) -> None:
    if plan.is_vault:
        return
    for goal in plan.goals:
        goal.title = masking.mask_line(soul, goal.title, "A goal's title", Goal.TITLE_CHARS)
        goal.next_step = masking.mask_line(
            soul, goal.next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False
        )
