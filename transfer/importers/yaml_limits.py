"""Reject YAML whose aliases expand without bound. Its size is counted from parser events, without loading."""

import math
from contextlib import suppress

import yaml

from identity.errors import Invalid
from identity.limits import MIB
from textlib import frontmatter
from transfer.importers.plans import make_printable

MAX_DEPTH = 200
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def check_frontmatter(path: str, text: str) -> None:
    check(path, frontmatter.parse(text).head)


def check(path: str, text: str) -> None:
    if "&" in text and "*" in text and _exceeds_limits(text):
        raise Invalid(
            f"{make_printable(path)} has YAML whose aliases expand without bound, so nothing was imported. "
            "Remove that file, or its aliases."
        )


def _exceeds_limits(text: str) -> bool:
    sizes: dict[str | None, float] = {}
    open_nodes: list[tuple[str | None, float]] = []
    total = 0.0
    # Invalid YAML is treated as plain text, which does not expand.
    with suppress(yaml.YAMLError, ValueError):
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.AliasEvent):
                total += sizes.get(event.anchor, 0)
            elif isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = len(event.value) + 1
                total += len(event.value) + 1
            elif isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event.anchor, total))
                # An alias to a collection that is still open is a cycle.
                sizes[event.anchor] = math.inf
                total += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = open_nodes.pop()
                sizes[anchor] = total - before
            if total > MIB + 10 * len(text) or len(open_nodes) > MAX_DEPTH:
                return True
    return False
