"""Build health findings from the wording in findings.yaml, and shorten long lists of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from textlib import sentences

EXCERPT_CHARS = 200


class FindingKind(NamedTuple):
    title: str
    message: str
    fix: str
    page: str
    button: str
    explanation: str
    fix_without_self: str = ""
    detail: str = ""


@cache
def load_kinds() -> dict[str, FindingKind]:
    entries = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {code: FindingKind(**entry) for code, entry in entries.items()}


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    fix: str
    path: str | None = None
    """The file's display path."""
    line: int | None = None
    memory: int | None = None
    excerpt: str = ""
    more: int = 0
    """How many more findings with this code were left out. Set only on the last one listed."""


def build_for_file(
    code: str, path: str | None, line: int | None = None, text: str = "", **values: object
) -> Finding:
    kind, excerpt = load_kinds()[code], sentences.shorten(text, EXCERPT_CHARS)
    return Finding(
        code, kind.message.format(**values), kind.fix.format(**values), path, line, excerpt=excerpt
    )


def build_for_memory(code: str, memory: int, line: int, text: str, *, self_space: bool) -> Finding:
    kind, excerpt = load_kinds()[code], sentences.shorten(text, EXCERPT_CHARS)
    fix = kind.fix if self_space else kind.fix_without_self
    return Finding(code, kind.message, fix, None, line, memory, excerpt)


def group_and_limit(found: Iterable[Finding], limit: int) -> list[Finding]:
    """Group findings by code, and keep at most `limit` of each."""
    kept: dict[str, list[Finding]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    for finding in found:
        if len(kept[finding.code]) < limit:
            kept[finding.code].append(finding)
        else:
            left_out[finding.code] += 1
    for code, more in left_out.items():
        kept[code][-1] = replace(kept[code][-1], more=more)
    return [finding for code in load_kinds() for finding in kept[code]]


def count_findings(found: Iterable[Finding]) -> int:
    return sum(1 + finding.more for finding in found)
