"""Restore the job and the boundaries, which must be kept word for word, in an LLM's text."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from identity.drift import default_core_values
from identity.files import paths
from presets.derivation import Derivation
from presets.derivation.records import OwnerInstructions
from presets.prose import owner_lines
from presets.prose.writer import format_bullets
from textlib import markdown

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_OPENING_QUOTE = re.compile(r"\A(# .*\n)\n*> .*\n")
_BOUNDARIES = re.compile(r"\bBoundaries\b")


def repair(files: Mapping[str, str], derived: Derivation, boundaries: Sequence[str]) -> dict[str, str]:
    """Restore the boundaries and job. The owner's rules are in the instructions, which no LLM writes."""
    repaired = {paths.METHODOLOGY: keep_boundaries(files[paths.METHODOLOGY], boundaries)}
    if derived.self_space and paths.IDENTITY in files:
        identity = files[paths.IDENTITY]
        if not identity.startswith("# "):
            identity = f"# {derived.answers.name}\n\n{identity}"
        job = derived.answers.select(private=False).job
        # The quotation under the title is the job as it was when the model wrote, which may be private now.
        identity = _OPENING_QUOTE.sub(r"\1", identity)
        repaired[paths.IDENTITY] = owner_lines.add_missing(identity, OwnerInstructions(job=job))
    return repaired


def keep_boundaries(methodology: str, boundaries: Sequence[str]) -> str:
    for boundary in boundaries:
        # Chat apps turn straight quotation marks into curly ones, and back.
        start = methodology.translate(_STRAIGHT).find(boundary.translate(_STRAIGHT))
        if start >= 0:
            methodology = methodology[:start] + boundary + methodology[start + len(boundary) :]
    missing = find_missing(methodology, boundaries)
    if not missing:
        return methodology
    for line, following in pairwise(line for line in markdown.read_lines(methodology) if line.text):
        is_section = line.heading and line.heading.level == 2 and _BOUNDARIES.search(line.heading.text)
        if is_section and following.text.startswith("- "):
            at = following.start
            return f"{methodology[:at]}{format_bullets(missing)}\n{methodology[at:]}"
    return f"{methodology.rstrip()}\n\n## Boundaries\n\n{format_bullets(missing)}\n"


def find_missing(methodology: str, boundaries: Sequence[str]) -> list[str]:
    """List the boundaries that are not a whole core value, since added words could reverse one."""
    marked = set(default_core_values.list_default_values(methodology))
    return [boundary for boundary in boundaries if boundary not in marked]
