"""Masking what an import writes outside protected files. Its memories are masked as they are remembered."""

from collections.abc import Iterable, Iterator
from typing import Any

from identity import masking, roles
from identity.masking import rules
from identity.models import Goal, Soul
from memory import sentences
from memory.models import Session
from serving.imports.plans import File, Note, Plan

_Place = tuple[dict[str, Any], str]
"""A text, as the fields that hold it and its name among them."""


def is_protected(file: File) -> bool:
    return file.locked or roles.of(file.path).protects


def count(files: Iterable[File], notes: Iterable[Note], plan: Plan | None = None) -> int:
    """With `plan`, its goals and working memory too."""
    texts = [text for note in notes for text in (note.text, note.source)]
    texts += [file.text for file in files if not is_protected(file)]
    if plan:
        texts += [text for goal in plan.goals for text in (goal.title, goal.next_step)]
        texts += [row[name] for row, name in _working_memory(plan)]
    return sum(len(rules.find(text)) for text in texts)


def mask_files(soul: Soul, files: Iterable[File]) -> None:
    for file in files:
        if not is_protected(file):
            file.text = masking.mask(soul, file.text)
            file.reviewed_text = file.reviewed_text and masking.mask(soul, file.reviewed_text)


def mask_rows(soul: Soul, plan: Plan) -> None:
    for goal in plan.goals:
        goal.title = masking.mask_line(soul, goal.title, "A goal's title", Goal.TITLE_CHARS)
        goal.next_step = masking.mask_line(
            soul, goal.next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False
        )
    for row, name in _working_memory(plan):
        row[name] = masking.mask(soul, row[name])
    for row in plan.sessions:
        row["precis"] = sentences.shortened(row["precis"], Session.PRECIS_CHARS)


def _working_memory(plan: Plan) -> Iterator[_Place]:
    for row in (*plan.observations, *plan.reminders):
        yield row, "text"
    for row in plan.sessions:
        yield from ((row, name) for name in ("summary", "precis", "handoff"))
