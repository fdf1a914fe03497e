"""Add settings to a platform's settings files and remove them again, leaving the rest unchanged."""

import json
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from soulkeep.client import disk, json_edits
from soulkeep.client.http import ClientError
from soulkeep.client.managed_blocks import BOM
from transfer.platforms.base import Setting

Applied = dict[str, Any]
"""The record of an applied setting: its keys and value, and what it replaced or had to create."""


class SettingsFile:
    """A JSON, JSON5, TOML or YAML file. Only the text of a changed value is rewritten."""

    def __init__(self, name: str, text: str) -> None:
        disk.require_extendable(name, text)
        self.name = name
        self._bom = BOM if text.startswith(BOM) else ""
        self._text = text.removeprefix(BOM)
        try:
            self.data = self._parse(self._text)
        except Exception as error:
            # The JSON, TOML and YAML parsers each raise their own errors.
            cause = " ".join(str(error).split())
            raise ClientError(
                f"{name} cannot be read, so nothing was changed. Mend it first: {cause}"
            ) from error

    @property
    def is_json(self) -> bool:
        return not self.name.endswith((".toml", ".yaml"))

    def _get_editor(self) -> ModuleType:
        if self.is_json:
            return json_edits
        from soulkeep.client import yaml_edits

        return yaml_edits

    def _parse(self, text: str) -> Any:
        if self.name.endswith(".toml"):
            import tomlkit

            return tomlkit.parse(text)
        data = self._get_editor().load(text) if text.strip() else None
        return {} if data is None else data

    def render(self) -> str:
        if self.is_json and not self._text.strip():
            return self._bom + json.dumps(self.data, indent=2, ensure_ascii=False) + "\n"
        refusal = ClientError(
            f"{self.name} is written in a way that Soulkeep cannot change without rewriting your own "
            "settings, so it is unchanged. Look for YAML anchors, or a key or TOML table in two places."
        )
        old = self._parse(self._text)
        if self.name.endswith(".toml"):
            if old.as_string() != self._text:
                raise refusal
            return self._bom + str(self.data.as_string())
        try:
            text = _edit(self._get_editor(), self._text, [], old, self.data)
            written = self._parse(text)
        except Exception as error:
            raise refusal from error
        if _normalize(written) != _normalize(self.data):
            raise refusal
        return self._bom + text

    def apply(self, setting: Setting) -> Applied | None:
        """Apply a setting, and return the record for `revert`, or None if the file already had the value."""
        *parents, last = setting.keys
        existing, table = self._count_existing(setting.keys), self._get_or_create_table(parents)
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
            # Never restore another connection's entry: that connection may be gone by then, and otherwise
            # sets its entry again itself.
            if last in table and "--connection" not in str(table[last]):
                applied["replaced"] = json.loads(json.dumps(table[last], default=str))
            table[last] = setting.value
        return applied

    def revert(self, applied: Applied) -> None:
        keys = applied["keys"]
        if self._count_existing(keys) < len(keys):
            return
        table, last = self._get_or_create_table(keys[:-1]), keys[-1]
        if applied["in_list"]:
            if isinstance(table[last], list) and applied["value"] in table[last]:
                table[last].remove(applied["value"])
        elif table[last] == applied["value"]:
            del table[last]
            if "replaced" in applied:
                table[last] = applied["replaced"]
        for depth in range(self._count_existing(keys), applied["existing"], -1):
            table = self._get_or_create_table(keys[: depth - 1])
            if table[keys[depth - 1]]:
                break
            del table[keys[depth - 1]]

    def _count_existing(self, keys: Sequence[str]) -> int:
        """Count how many of the nested `keys` exist."""
        table = self.data
        for depth, key in enumerate(keys):
            if not isinstance(table, dict) or key not in table:
                return depth
            table = table[key]
        return len(keys)

    def _get_or_create_table(self, keys: Sequence[str]) -> Any:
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
    """Change the value at `keys` in `text` from `old` to `new`, with the fewest edits."""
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


def _normalize(value: Any) -> Any:
    """Turn empty mappings and lists into None, since YAML reads one that lost its last line as null."""
    if isinstance(value, dict):
        return {key: _normalize(child) for key, child in value.items()} or None
    if isinstance(value, list):
        return [_normalize(child) for child in value] or None
    return value
