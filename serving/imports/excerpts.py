"""A little of each imported file as it was read, so that a wrong encoding shows before the import."""

import re
from collections import defaultdict

from identity import masking
from serving.imports import splitting
from serving.imports.plans import Plan, printable

CHARS = 160
# Masking takes a millisecond a file. One whose encoding was guessed is shown however many there are.
MAX_FILES = 1000
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f›]")


def collect(plan: Plan) -> dict[str, str]:
    """By source. For an encoding that was guessed, it starts where the encoding matters."""
    texts = defaultdict(list)
    for file in plan.files.values():
        texts[splitting.source_label(file.source)].append(file.text)
    for note in plan.notes:
        texts[note.source].append(note.text)
    texts[splitting.source_label(plan.goals_file.source)] += [goal.title for goal in plan.goals]
    return {
        source: shorten("\n".join(texts[splitting.source_label(source)]), source in plan.encodings)
        for number, source in enumerate(plan.imported)
        if number < MAX_FILES or source in plan.encodings
    }


def shorten(text: str, is_guessed: bool = False) -> str:
    found = _BEYOND_ASCII.search(text) if is_guessed else None
    position = found.start() if found else 0
    line_start = text.rfind("\n", 0, position) + 1
    # Masked with what surrounds it, since a key that is cut in two is no longer recognised.
    line = " ".join(masking.mask_excerpt(text[line_start : position + 10 * CHARS]).split())
    found = _BEYOND_ASCII.search(line) if is_guessed else None
    start = max(found.start() - CHARS // 2, 0) if found else 0
    return printable(f"{'…' * bool(start)}{line[start : start + CHARS]}{'…' * (len(line) > start + CHARS)}")
