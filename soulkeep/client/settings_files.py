"""Adding to a platform's settings files, and taking the same out again, with the rest left as it is."""

import io
import json
from collections.abc import Sequence
from typing import Any

from serving.platforms.base import Setting
from soulkeep.client.http import ClientError

Applied = dict[str, Any]
"""What one setting did: its keys and value, and what it replaced or had to create."""


class Document:
    """A JSON, TOML or YAML file. The last two keep their comments."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.loses_comments = name, False
        try:
            self.data = self._parse(text)
        except Exception as error:
            # Three parsers, each with errors of its own.
            cause = " ".join(str(error).split())
            raise ClientError(
                f"{name} cannot be read, so nothing was changed. Mend it first: {cause}"
            ) from error

    def _parse(self, text: str) -> Any:
        if self.name.endswith(".toml"):
            import tomlkit

            return tomlkit.parse(text)
        if self.name.endswith(".yaml"):
            return _yaml().load(text) or {}
        try:
            return json.loads(text.strip() or "{}")
        except ValueError:
            import json5

            self.loses_comments = True
            return json5.loads(text)

    def text(self) -> str:
        if self.name.endswith(".toml"):
            return str(self.data.as_string())
        if self.name.endswith(".yaml"):
            _yaml().dump(self.data, out := io.StringIO())
            return out.getvalue()
        return json.dumps(self.data, indent=2, ensure_ascii=False) + "\n"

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


def _yaml() -> Any:
    from ruamel.yaml import YAML

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    return yaml
