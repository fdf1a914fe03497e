"""Build a short excerpt of each imported file, so that a wrong encoding shows in the preview."""

import re
from collections import defaultdict
from collections.abc import Iterator

from identity import masking
from transfer.importers import splitting
from transfer.importers.plans import Plan, make_printable

EXCERPT_CHARS = 160
CONTEXT_CHARS = 10 * EXCERPT_CHARS
# Masking takes a millisecond a file. Files with a guessed encoding are shown even beyond this limit.
MAX_FILES = 1000
_NON_ASCII = re.compile(r"[^\x00-\x7f›]")


def collect(plan: Plan) -> dict[str, str]:
    """Return excerpts by source path. With a guessed encoding, one shows the first non-ASCII text."""
    shown = [
        source
        for number, source in enumerate(plan.imported)
        if number < MAX_FILES or source in plan.encodings
    ]
    guessed = {splitting.format_source(source) for source in plan.encodings}
    room = {splitting.format_source(source): CONTEXT_CHARS for source in shown}
    texts: dict[str, list[str]] = defaultdict(list)
    for label, text in _list_texts(plan):
        if room.get(label, 0) > 0:
            found = _NON_ASCII.search(text) if label in guessed else None
            if label in guessed and not found:
                # Keep the first all-ASCII text, in case no later text has a non-ASCII character.
                texts[label] = texts[label] or [text[:CONTEXT_CHARS]]
                continue
            start = found.start() if found else 0
            texts[label].append(text[: start + room[label]])
            room[label] -= len(text) - start
            guessed.discard(label)
    return {
        source: shorten("\n".join(texts[splitting.format_source(source)]), source in plan.encodings)
        for source in shown
    }


def _list_texts(plan: Plan) -> Iterator[tuple[str, str]]:
    """Yield each text of the plan with its source's label."""
    yield from ((splitting.format_source(file.source), file.text) for file in plan.files.values())
    yield from ((note.source, note.text) for note in plan.notes)
    yield from ((splitting.format_source(plan.goals_file.source), goal.title) for goal in plan.goals)


def shorten(text: str, is_guessed: bool = False) -> str:
    found = _NON_ASCII.search(text) if is_guessed else None
    position = found.start() if found else 0
    line_start = text.rfind("\n", 0, position) + 1
    # Mask before cutting, since a secret that is cut in two would not be recognised.
    line = " ".join(masking.mask_excerpt(text[line_start : position + CONTEXT_CHARS]).split())
    found = _NON_ASCII.search(line) if is_guessed else None
    start = max(found.start() - EXCERPT_CHARS // 2, 0) if found else 0
    end = start + EXCERPT_CHARS
    prefix = "…" if start else ""
    suffix = "…" if len(line) > end else ""
    return make_printable(prefix + line[start:end] + suffix)
