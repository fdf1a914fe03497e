"""Remove from an import the text that the owner has erased or corrected."""

from collections.abc import Iterable, Iterator
from itertools import chain

from identity.files import paths
from identity.models import User
from memory.forgetting import marks
from memory.forgetting.tombstones import ErasedWords
from transfer.importers import secrets
from transfer.importers.disk_lists import DiskList
from transfer.importers.plans import Note, Plan


def leave_out(owner: User, plan: Plan) -> None:
    """Cut erased text from the plan. Protected files stay whole, unless they are private."""
    erased = ErasedWords(owner)
    marks_before = _count_erasure_marks(plan)
    notes_before = len(plan.notes)
    plan.notes = DiskList(cut_each(ErasedWords(owner, as_facts=True), plan.notes))
    for file in plan.files.values():
        if paths.is_private(file.path) or not secrets.is_protected(file):
            text = file.text
            kept = erased.cut(text)
            if kept != text:
                file.content = plan.store_text(kept)
    for path, values in plan.marks.items():
        if paths.is_private(path):
            values.passages = [erased.cut(text) for text in values.passages]
            values.unmarked = [erased.cut(text) for text in values.unmarked]
            values.marked = [(erased.cut(value), erased.cut(first)) for value, first in values.marked]
    for goal in plan.goals:
        goal.title, goal.next_step = erased.cut(goal.title), erased.cut(goal.next_step)
    count = _count_erasure_marks(plan) - marks_before + notes_before - len(plan.notes)
    if count > 0:
        plan.warnings.append(f"Sentences that you erased or corrected earlier are left out: {count:,}.")


def cut_notes(owner: User, notes: list[Note]) -> list[Note]:
    return list(cut_each(ErasedWords(owner, as_facts=True), notes))


def cut_each(erased: ErasedWords, notes: Iterable[Note]) -> Iterator[Note]:
    """Cut erased text from each note, and drop the notes that have nothing left."""
    for note in notes:
        # A note's first line holds the headings above it.
        headings, separator, body = note.text.partition("\n")
        text = f"{headings}{separator}{erased.cut(body)}" if body else note.text
        text = erased.cut(text)
        if text == note.text or not marks.is_all_marks(text.partition("\n")[2] or text):
            note.text = text
            yield note


def _count_erasure_marks(plan: Plan) -> int:
    texts = chain(
        (note.text for note in plan.notes),
        (file.text for file in plan.files.values()),
        (f"{goal.title} {goal.next_step}" for goal in plan.goals),
    )
    return sum(text.count(marks.ERASED) for text in texts)
