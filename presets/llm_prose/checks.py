"""Check the format of an LLM's text. The owner, not a check, judges its meaning."""

from collections.abc import Iterable, Sequence

from identity.files import paths
from presets import prose
from presets.derivation import Answers
from presets.llm_prose import repairs
from textlib import hidden_text
from textlib.quotations import Quotations

MIN_CHARS = 300


def find_faults(
    path: str, text: str, answers: Answers, boundaries: Sequence[str], private: Iterable[str]
) -> list[str]:
    """List a file's faults. `private` holds the owner's texts that a public file must not repeat."""
    faults = prose.find_problems(path, text)
    if len(text.encode()) < MIN_CHARS:
        faults.append(f"{path} is too short to work from.")
    if any(finding.kind == hidden_text.Kind.INVISIBLE for finding in hidden_text.find_added("", text)):
        faults.append(f"{path} has invisible characters in it.")
    if path == paths.METHODOLOGY:
        faults += [
            f"{path} lacks this boundary, word for word, under “## Boundaries”: {boundary}"
            for boundary in repairs.find_missing(text, boundaries)
        ]
    quotations = Quotations(text, "\n".join([*answers.select(private=False).texts, *boundaries]))
    if any(quotations.has_part_of(each) for each in private):
        faults.append(
            f"{path} repeats some private words, and moderators and repositories can see this file."
        )
    return faults


def list_private(answers: Answers) -> list[str]:
    return [*answers.select(private=True).texts, *answers.goals, answers.description, answers.about]
