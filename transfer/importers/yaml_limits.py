"""Refusing YAML whose aliases expand without bound. It is measured from the parser's events, never built."""

import math
from contextlib import suppress

import yaml

from identity.errors import Invalid
from identity.limits import MIB
from textlib import frontmatter
from transfer.importers.plans import printable

MAX_DEPTH = 200
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def check_frontmatter(path: str, text: str) -> None:
    check(path, frontmatter.parse(text).head)


def check(path: str, text: str) -> None:
    if "&" in text and "*" in text and _explodes(text):
        raise Invalid(
            f"{printable(path)} has YAML whose aliases expand without bound, so nothing was imported. "
            "Remove that file, or its aliases."
        )


def _explodes(text: str) -> bool:
    sizes: dict[str | None, float] = {}
    open_nodes: list[tuple[str | None, float]] = []
    total = 0.0
    # What is not YAML is only text, and expands to nothing.
    with suppress(yaml.YAMLError, ValueError):
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.AliasEvent):
                total += sizes.get(event.anchor, 0)
            elif isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = len(event.value) + 1
                total += len(event.value) + 1
            elif isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event.anchor, total))
                # Until it closes, an alias to it is a loop.
                sizes[event.anchor] = math.inf
                total += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = open_nodes.pop()
                sizes[anchor] = total - before
            if total > MIB + 10 * len(text) or len(open_nodes) > MAX_DEPTH:
                return True
    return False
