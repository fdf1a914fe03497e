"""Edit values in YAML text, keeping the other lines. Dumping with a YAML library would re-indent them."""

import io
import json
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode

from soulkeep.client.json_edits import Keys


def load(text: str) -> Any:
    return _create_yaml().load(text)


def add(text: str, keys: Keys, value: object) -> str:
    """Add the last of `keys` to its mapping. If that key is a number, append to the list."""
    key, parent = _find(text, keys[:-1])
    entry = {keys[-1]: value} if isinstance(keys[-1], str) else [value]
    if parent is None:
        return _insert_lines(text, len(text), entry, 0)
    if isinstance(parent, ScalarNode):
        return _insert_lines(text, _find_line_end(text, key.end_mark.index), entry, key.start_mark.column + 2)
    if parent.flow_style:
        place = _find_end(_list_entries(parent)[-1][1]) if parent.value else parent.end_mark.index - 1
        return text[:place] + ", " * bool(parent.value) + _format_flow(entry)[1:-1] + text[place:]
    first = _list_entries(parent)[0][0].start_mark
    column = first.column
    if not isinstance(parent, MappingNode):
        dash = _find_dash(text, first.index)
        column = dash - _find_line_start(text, dash)
    return _insert_lines(text, _find_line_end(text, _find_end(parent)), entry, column)


def delete(text: str, keys: Keys) -> str:
    """Undo `add`. Comment lines inside the entry stay."""
    (_, parent), (key, value) = _find(text, keys[:-1]), _find(text, keys)
    start, end = key.start_mark.index, _find_entry_end(key, value)
    if parent.flow_style:
        before, after = text[:start].rstrip(), text[end:]
        if before.endswith(","):
            return before[:-1] + after
        if after.lstrip().startswith(","):
            after = after.lstrip()[1:].lstrip(" ")
        return text[:start] + after
    start = _find_line_start(text, start if isinstance(parent, MappingNode) else _find_dash(text, start))
    end = _find_line_end(text, end)
    kept = [line for line in text[start:end].splitlines(keepends=True) if line.lstrip().startswith("#")]
    return text[:start] + "".join(kept) + text[end:]


def replace(text: str, keys: Keys, value: object) -> str:
    _, old = _find(text, keys)
    if _is_blank(old) and isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            text = add(text, [*keys, key], child)
        return text
    if old is not None and not _is_blank(old) and (isinstance(old, ScalarNode) or old.flow_style):
        return text[: old.start_mark.index] + _format_flow(value) + text[old.end_mark.index :]
    return add(delete(text, keys), keys, value)


def _create_yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width = False, 4096
    return yaml


def _format_flow(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _find(text: str, keys: Keys) -> tuple[Any, Any]:
    """Return the nodes of a key and of its value. A list item is its own key."""
    key, node = None, _create_yaml().compose(text)
    for name in keys:
        entries = _list_entries(node)
        if isinstance(name, int):
            key, node = entries[name]
        else:
            key, node = next(entry for entry in entries if entry[0].value == name)
    return key, node


def _list_entries(node: Any) -> list[tuple[Any, Any]]:
    return list(node.value) if isinstance(node, MappingNode) else [(item, item) for item in node.value]


def _is_blank(node: Any) -> bool:
    return isinstance(node, ScalarNode) and not node.value and not node.style


def _find_end(node: Any) -> int:
    """Return the offset where a node's content ends. A block's end mark lies past the comments after it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return _find_entry_end(*_list_entries(node)[-1])


def _find_entry_end(key: Any, value: Any) -> int:
    # An alias has the marks of its anchor, which is further up.
    return max(int(key.end_mark.index), 0 if _is_blank(value) else _find_end(value))


def _find_dash(text: str, item_start: int) -> int:
    return text.rfind("-", 0, item_start)


def _find_line_start(text: str, place: int) -> int:
    return text.rfind("\n", 0, place) + 1


def _find_line_end(text: str, end: int) -> int:
    return text.find("\n", max(end - 1, 0)) + 1 or len(text)


def _insert_lines(text: str, place: int, entry: object, column: int) -> str:
    dumped = io.StringIO()
    _create_yaml().dump(entry, dumped)
    lines = "\n" * (text[:place][-1:] not in "\n") + textwrap.indent(dumped.getvalue(), " " * column)
    return text[:place] + (lines.replace("\n", "\r\n") if "\r\n" in text else lines) + text[place:]
