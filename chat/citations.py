"""Parse the memory citations in a reply, such as `[[memory 12]]`."""

import re
from collections.abc import Iterable

from serving import turns
from serving.models import Step, Turn

# Models drop a pair of brackets, or put several ids in one.
_CITATION = re.compile(
    r"\[\[?memor(?:y|ies)[ :#]*(\d{1,18}(?:, ?(?:memory )?\d{1,18}){0,20})\]\]?(?!\()", re.IGNORECASE
)
_RECALLED = re.compile(r'"id": "(\d{1,18})"')


def _parse_ids(citation: re.Match[str]) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", citation[1])]


def find_cited_ids(turn: Turn, steps: Iterable[Step], text: str) -> set[int]:
    """Return the memory ids cited in the steps or in the final `text`.

    Only ids that the model was shown count, since models also make ids up.
    """
    shown = {memory.pk for memory in turns.list_surfaced(turn)}
    texts = [text]
    for step in steps:
        if step.message:
            texts.append(step.message.text)
        elif step.tool == "recall":
            shown.update(map(int, _RECALLED.findall(step.result)))
    return shown & {
        pk for words in texts for citation in _CITATION.finditer(words) for pk in _parse_ids(citation)
    }


def normalize(text: str) -> str:
    """Rewrite each citation in the one form that is rendered as a link."""
    return _CITATION.sub(lambda citation: " ".join(f"[[memory {pk}]]" for pk in _parse_ids(citation)), text)
