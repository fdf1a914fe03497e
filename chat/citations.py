"""How a reply names the memories that it rests on: `[[memory 12]]`."""

import re
from collections.abc import Iterable

from serving import turns
from serving.models import Step, Turn

# Models drop a pair of brackets, or put several ids in one.
_MARK = re.compile(
    r"\[\[?memor(?:y|ies)[ :#]*(\d{1,18}(?:, ?(?:memory )?\d{1,18}){0,20})\]\]?(?!\()", re.IGNORECASE
)
_RECALLED = re.compile(r'"id": "(\d{1,18})"')


def _ids(mark: re.Match[str]) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", mark[1])]


def cited(turn: Turn, steps: Iterable[Step], text: str) -> set[int]:
    """Those that the steps or the last `text` name, if the model was shown them: it also makes ids up."""
    shown, said = {memory.pk for memory in turns.surfaced(turn)}, [text]
    for step in steps:
        if step.message:
            said.append(step.message.text)
        elif step.tool == "recall":
            shown.update(map(int, _RECALLED.findall(step.result)))
    return shown & {pk for words in said for mark in _MARK.finditer(words) for pk in _ids(mark)}


def as_links(text: str) -> str:
    """Each citation in the one form that is rendered as a link."""
    return _MARK.sub(lambda mark: " ".join(f"[[memory {pk}]]" for pk in _ids(mark)), text)
