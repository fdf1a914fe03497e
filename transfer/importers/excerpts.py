"""A little of each imported file as it was read, so that a wrong encoding shows before the import."""

import re
from collections import defaultdict
from collections.abc import Iterator

from identity import masking
from transfer.importers import splitting
from transfer.importers.plans import Plan, printable

CHARS = 160
CONTEXT_CHARS = 10 * CHARS
# Masking takes a millisecond a file. One whose encoding was guessed is shown however many there are.
MAX_FILES = 1000
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f›]")


def collect(plan: Plan) -> dict[str, str]:
    """By source. For an encoding that was guessed, it starts where the encoding matters."""
    shown = [
        source
        for number, source in enumerate(plan.imported)
        if number < MAX_FILES or source in plan.encodings
    ]
    guessed = {splitting.source_label(source) for source in plan.encodings}
    room = {splitting.source_label(source): CONTEXT_CHARS for source in shown}
    texts: dict[str, list[str]] = defaultdict(list)
    for label, text in _list_texts(plan):
        if room.get(label, 0) > 0:
            found = _BEYOND_ASCII.search(text) if label in guessed else None
            if label in guessed and not found:
                # Only the first is shown, and only if none that follows goes beyond ASCII.
                texts[label] = texts[label] or [text[:CONTEXT_CHARS]]
                continue
            start = found.start() if found else 0
            texts[label].append(text[: start + room[label]])
            room[label] -= len(text) - start
            guessed.discard(label)
    return {
        source: shorten("\n".join(texts[splitting.source_label(source)]), source in plan.encodings)
        for source in shown
    }


def _list_texts(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each with its source's label."""
    yield from ((splitting.source_label(file.source), file.text) for file in plan.files.values())
    yield from ((note.source, note.text) for note in plan.notes)
    yield from ((splitting.source_label(plan.goals_file.source), goal.title) for goal in plan.goals)


def shorten(text: str, is_guessed: bool = False) -> str:
    found = _BEYOND_ASCII.search(text) if is_guessed else None
    position = found.start() if found else 0
    line_start = text.rfind("\n", 0, position) + 1
    # Masked with what surrounds it, since a key that is cut in two is no longer recognised.
    line = " ".join(masking.mask_excerpt(text[line_start : position + CONTEXT_CHARS]).split())
    found = _BEYOND_ASCII.search(line) if is_guessed else None
    start = max(found.start() - CHARS // 2, 0) if found else 0
    return printable(f"{'…' * bool(start)}{line[start : start + CHARS]}{'…' * (len(line) > start + CHARS)}")
