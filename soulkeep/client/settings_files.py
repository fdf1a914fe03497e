"""Adding to a platform's settings files, and taking the same out again, with the rest left as it is."""

import json
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from soulkeep.client import disk, json_edits
from soulkeep.client.http import ClientError
from soulkeep.client.managed_blocks import BOM
from transfer.platforms.base import Setting

Applied = dict[str, Any]
"""What one setting did: its keys and value, and what it replaced or had to create."""


class Document:
    """A JSON, JSON5, TOML or YAML file. Only the text of a changed value is rewritten."""

    def __init__(self, name: str, text: str) -> None:
        disk.require_extendable(name, text)
        self.name, self._mark, self._text = name, BOM * text.startswith(BOM), text.removeprefix(BOM)
        try:
            self.data = self._parse(self._text)
        except Exception as error:
            # Three parsers, each with errors of its own.
            cause = " ".join(str(error).split())
            raise ClientError(
                f"{name} cannot be read, so nothing was changed. Mend it first: {cause}"
            ) from error

    @property
    def is_json(self) -> bool:
        return not self.name.endswith((".toml", ".yaml"))

    def _editor(self) -> ModuleType:
        if self.is_json:
            return json_edits
        from soulkeep.client import yaml_edits

        return yaml_edits

    def _parse(self, text: str) -> Any:
        if self.name.endswith(".toml"):
            import tomlkit

            return tomlkit.parse(text)
        data = self._editor().load(text) if text.strip() else None
        return {} if data is None else data

    def text(self) -> str:
        if self.is_json and not self._text.strip():
            return self._mark + json.dumps(self.data, indent=2, ensure_ascii=False) + "\n"
        refusal = ClientError(
            f"{self.name} is written in a way that Soulkeep cannot change without rewriting your own "
            "settings, so it is unchanged. Look for YAML anchors, or a key or TOML table in two places."
        )
        old = self._parse(self._text)
        if self.name.endswith(".toml"):
            if old.as_string() != self._text:
                raise refusal
            return self._mark + str(self.data.as_string())
        try:
            text = _edit(self._editor(), self._text, [], old, self.data)
            written = self._parse(text)
        except Exception as error:
            raise refusal from error
        if _comparable(written) != _comparable(self.data):
            raise refusal
        return self._mark + text

    def apply(self, setting: Setting) -> Applied | None:
        """None if the file said so already, in which case there is nothing to take out later."""
        *parents, last = setting.keys
        existing, table = self._depth(setting.keys), self._table(parents)
        applied = {
            "keys": list(setting.keys),
            "value": setting.value,
            "in_list": setting.in_list,
            "existing": existing,
        }
        if setting.in_list:
            if last in table and table[last] is None:
                table[last] = []
            if not isinstance(table.get(last, []), list):
                raise ClientError(
                    f"In {self.name}, {'.'.join(setting.keys)} should be a list. Mend it first."
                )
            if setting.value in table.get(last, []):
                return None
            table.setdefault(last, []).append(setting.value)
        elif table.get(last) == setting.value:
            return None
        else:
            # Another connection's entry is not put back: it may be gone by then, and if not, sets its own.
            if last in table and "--connection" not in str(table[last]):
                applied["replaced"] = json.loads(json.dumps(table[last], default=str))
            table[last] = setting.value
        return applied

    def revert(self, applied: Applied) -> None:
        keys = applied["keys"]
        if self._depth(keys) < len(keys):
            return
        table, last = self._table(keys[:-1]), keys[-1]
        if applied["in_list"]:
            if isinstance(table[last], list) and applied["value"] in table[last]:
                table[last].remove(applied["value"])
        elif table[last] == applied["value"]:
            del table[last]
            if "replaced" in applied:
                table[last] = applied["replaced"]
        for depth in range(self._depth(keys), applied["existing"], -1):
            table = self._table(keys[: depth - 1])
            if table[keys[depth - 1]]:
                break
            del table[keys[depth - 1]]

    def _depth(self, keys: Sequence[str]) -> int:
        """How many of `keys` lead somewhere."""
        table = self.data
        for depth, key in enumerate(keys):
            if not isinstance(table, dict) or key not in table:
                return depth
            table = table[key]
        return len(keys)

    def _table(self, keys: Sequence[str]) -> Any:
        table = self.data
        for key in keys:
            if isinstance(table, dict):
                if table.get(key) is None:
                    table[key] = {}
                table = table[key]
        if not isinstance(table, dict):
            where = ".".join(keys) or "the whole file"
            raise ClientError(f"In {self.name}, {where} should be a group of settings. Mend it first.")
        return table


def _edit(editor: ModuleType, text: str, keys: json_edits.Keys, old: Any, new: Any) -> str:
    """Make the value at `keys` in `text` say `new`, by the fewest changes."""
    if old == new:
        return text
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            if key in old:
                text = _edit(editor, text, [*keys, key], old[key], value)
            else:
                text = editor.add(text, [*keys, key], value)
        for key in old.keys() - new.keys():
            text = editor.delete(text, [*keys, key])
    elif isinstance(old, list) and isinstance(new, list):
        kept = 0
        for item in old:
            if new[kept : kept + 1] == [item]:
                kept += 1
            else:
                text = editor.delete(text, [*keys, kept])
        for place in range(kept, len(new)):
            text = editor.add(text, [*keys, place], new[place])
    else:
        text = editor.replace(text, keys, new)
    return text


def _comparable(value: Any) -> Any:
    """In YAML, a mapping or list that loses its last line reads as null."""
    if isinstance(value, dict):
        return {key: _comparable(child) for key, child in value.items()} or None
    if isinstance(value, list):
        return [_comparable(child) for child in value] or None
    return value
