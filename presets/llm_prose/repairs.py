"""Restore the job and the boundaries, which must be kept word for word, in an LLM's text."""

import re
from collections.abc import Mapping, Sequence

from identity.drift import default_core_values
from identity.files import paths
from presets.derivation import Derivation
from presets.derivation.records import OwnerInstructions
from presets.prose import owner_lines
from presets.prose.writer import format_bullets

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_OPENING_QUOTE = re.compile(r"\A(# .*\n)\n*> .*\n")
_BOUNDARIES_HEADING = re.compile(r"^## .*\bBoundaries\b.*\n+(?=- )", re.MULTILINE)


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
    if heading := _BOUNDARIES_HEADING.search(methodology):
        return f"{methodology[: heading.end()]}{format_bullets(missing)}\n{methodology[heading.end() :]}"
    return f"{methodology.rstrip()}\n\n## Boundaries\n\n{format_bullets(missing)}\n"


def find_missing(methodology: str, boundaries: Sequence[str]) -> list[str]:
    """List the boundaries that are not a whole core value, since added words could reverse one."""
    marked = set(default_core_values.list_default_values(methodology))
    return [boundary for boundary in boundaries if boundary not in marked]
