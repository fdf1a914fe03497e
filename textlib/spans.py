"""Replace parts of a text by their positions."""

from collections.abc import Iterable

Replacement = tuple[int, int, str]


def replace_spans(text: str, replacements: Iterable[Replacement]) -> str:
    parts, position = [], 0
    for start, end, new in sorted(replacements):
        parts += [text[position:start], new]
        position = end
    return "".join([*parts, text[position:]])
