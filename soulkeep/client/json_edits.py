"""Edit values in JSON or JSON5 text, keeping its comments and formatting."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = Sequence[str | int]

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}\[\],:]|[^\s{}\[\],:/]+""",
    re.DOTALL,
)


@dataclass
class _Value:
    start: int
    end: int
    entry_start: int
    """The offset of the value's key, or of the value itself if it has no key."""
    key: str | None = None
    comma: int | None = None
    children: list["_Value"] = field(default_factory=list)


def load(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        import json5

        return json5.loads(text)


def list_comments(text: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(text) if token["comment"]]


def add(text: str, keys: Keys, value: object) -> str:
    """Add the last of `keys` to its object. If that key is a number, append to the list."""
    parent = _find(text, keys[:-1])
    last = parent.children[-1] if parent.children else None
    entry = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if isinstance(keys[-1], str) else ""
    if "\n" in text[parent.start : parent.end]:
        indent = _get_indent(text, last.entry_start) if last else _get_indent(text, parent.start) + "  "
        lines = f"\n{entry}{json.dumps(value, indent=2, ensure_ascii=False)}"
        entry = lines.replace("\n", _detect_newline(text) + indent)
    else:
        entry = " " * bool(last) + entry + json.dumps(value, ensure_ascii=False)
    place = len(text[: parent.end - 1].rstrip())
    if last and last.comma is None:
        return f"{text[: last.end]},{text[last.end : place]}{entry}{text[place:]}"
    return text[:place] + entry + "," * bool(last) + text[place:]


def delete(text: str, keys: Keys) -> str:
    """Undo `add`. Comments inside the entry stay."""
    siblings, value = _find(text, keys[:-1]).children, _find(text, keys)
    end = value.end if value.comma is None else value.comma + 1
    before, after = text[: value.entry_start], text[end:]
    kept = _copy_comments(text, value.entry_start, end)
    # The line break before the entry may be what ends a comment.
    follows_comment = any(
        before.rstrip().endswith(c.rstrip()) for c in list_comments(before)[-1:] if c[1] == "/"
    )
    if not kept and (not follows_comment or after.startswith(("\r", "\n"))):
        before = before.rstrip()
    comma = siblings[-2].comma if value.comma is None and len(siblings) > 1 else None
    if comma is not None:
        before = before[:comma] + before[comma + 1 :]
    return before + kept + after


def replace(text: str, keys: Keys, value: object) -> str:
    old = _find(text, keys)
    kept = _copy_comments(text, old.start, old.end)
    return text[: old.start] + kept + json.dumps(value, ensure_ascii=False) + text[old.end :]


def _copy_comments(text: str, start: int, end: int) -> str:
    return "".join(
        comment + _detect_newline(text) + _get_indent(text, start)
        for comment in list_comments(text[start:end])
    )


def _detect_newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _get_indent(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _find(text: str, keys: Keys) -> _Value:
    tokens = [token for token in _TOKEN.finditer(text) if not token["comment"]]
    value, _ = _parse(tokens, 0)
    for key in keys:
        if isinstance(key, int):
            value = value.children[key]
        else:
            # Of two equal keys, a parser takes the later one.
            value = next(child for child in reversed(value.children) if _unquote_key(child.key or "") == key)
    return value


def _unquote_key(key: str) -> str:
    return load(key) if key.startswith(("'", '"')) else key


def _parse(tokens: list[re.Match[str]], place: int) -> tuple[_Value, int]:
    """Parse the value at token `place` of valid JSON5. Return the value and the next token's index."""
    first = tokens[place]
    value = _Value(first.start(), first.end(), first.start())
    place += 1
    if first[0] not in ("{", "["):
        return value, place
    while tokens[place][0] not in ("}", "]"):
        key = tokens[place] if first[0] == "{" else None
        child, place = _parse(tokens, place + 2 if key else place)
        if key:
            child.key, child.entry_start = key[0], key.start()
        if tokens[place][0] == ",":
            child.comma = tokens[place].start()
            place += 1
        value.children.append(child)
    value.end = tokens[place].end()
    return value, place + 1
