"""Parse the YAML frontmatter that may open a self-file."""

import re
from dataclasses import dataclass

import yaml

from textlib.syntax import LINE_END, LINE_START

_BLOCK = re.compile(
    rf"\A\ufeff?---[ \t]*{LINE_END}(.*?){LINE_START}(?:---|\.\.\.)[ \t]*(?:{LINE_END}|\Z)", re.DOTALL
)
_PAIR = re.compile(rf"{LINE_START}([\w-]+)[ \t]*:([^\r\n]*)")
# PyYAML is slow, and a block this long is not metadata that needs it.
_MAX_YAML_CHARS = 8_000


@dataclass(frozen=True)
class Document:
    fields: dict[str, str]
    """Top-level fields that hold one value, as text."""
    head: str
    body: str

    @property
    def load(self) -> str:
        return self.fields.get("load", "").strip().lower()


def parse(content: str) -> Document:
    """Split a file into frontmatter and body. A leading `---` with no fields under it is a rule."""
    block = _BLOCK.match(content)
    if not block or not _PAIR.search(block[1]):
        return Document({}, "", content)
    return Document(_parse_fields(block[1]), block[1], content[block.end() :])


def _parse_fields(head: str) -> dict[str, str]:
    try:
        # Composing builds no objects and expands no aliases.
        node = yaml.compose(head, yaml.SafeLoader) if len(head) <= _MAX_YAML_CHARS else None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        node = None
    if not isinstance(node, yaml.MappingNode):
        # People write `description: a: b`, which is not YAML; their `load` line must still count.
        return {name.lower(): value.strip().strip("'\"") for name, value in _PAIR.findall(head)}
    return {
        _make_storable(name.value).lower(): _make_storable(value.value)
        for name, value in node.value
        if isinstance(name, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode)
    }


def _make_storable(text: str) -> str:
    """Join surrogate pairs, which JSON writes for an emoji, and replace NUL and lone surrogates."""
    joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return joined.replace("\0", "\ufffd")
