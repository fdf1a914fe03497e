"""Health checks across files: notes that nothing links to, and confusingly similar names."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from identity.files import paths, roles
from serving.health import content_checks, english, findings
from serving.health.findings import Finding
from serving.health.texts import Text
from textlib import terms

# An index may also give a path without a link: in backticks, with spaces in its name, or bare.
_MENTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"`([^`]{1,400}\.md)`",
        r"\b((?:memory|playbook)/[^/]{1,255}?\.md)",
        r"(?<![\w./-])[./]{0,9}+([\w./-]{1,400}\.md)",
    )
]
# Expected pairs: a soul's instructions extend the shared ones, and an import adds core/identity.md.
_EXPECTED_PAIRS = [{paths.INSTRUCTIONS, paths.SHARED_INSTRUCTIONS}, {paths.IDENTITY, "core/identity.md"}]


def find_unindexed_notes(
    in_use: Collection[str],
    starts: Iterable[str],
    read: Mapping[str, Text],
    resolve: Callable[[str], str | None],
) -> Iterator[Finding]:
    """Find the notes that no chain of links reaches from `starts`. Playbooks count if there is an index."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        if text := read.get(waiting.pop()):
            resolved = (resolve(target) for target in _list_targets(text))
            found = {path for path in resolved if path} - reached
            reached |= found
            waiting += found
    has_index = any(roles.get_role(path) is roles.INDEX for path in in_use)
    notes = (roles.SELF_MEMORY, roles.PLAYBOOK) if has_index else (roles.SELF_MEMORY,)
    for path in in_use:
        if path not in reached and roles.get_role(path) in notes:
            name = paths.get_stem(path) if resolve(paths.get_stem(path)) == path else path.removesuffix(".md")
            yield findings.build_for_file("unindexed_note", path, name=name)


def _list_targets(text: Text) -> Iterator[str]:
    yield from (link.text for link in content_checks.find_links(text))
    for line in (*text.literal, *text.prose):
        if ".md" in line.text.lower():
            yield from (mention for pattern in _MENTIONS for mention in pattern.findall(line.text))


def find_similar_names(in_use: Iterable[str]) -> Iterator[Finding]:
    """Find files named like one in another layer. Of two, report the one that is easier to rename."""
    first: dict[str, dict[str, str]] = defaultdict(dict)
    named = [path for path in in_use if has_descriptive_name(path)]
    for path in sorted(
        named, key=lambda path: (not roles.get_role(path).is_one_file, not paths.is_shared(path))
    ):
        layers = first[_normalise_name(path)]
        if other := next((other for other in layers.values() if _is_clash(path, other)), None):
            yield findings.build_for_file("similar_names", path, other=other)
        layers.setdefault(_get_layer(path), path)


def check_new_name(path: str, in_use: Iterable[str]) -> Iterator[Finding]:
    """Report one new file if it is named like a file in another layer."""
    normalised = _normalise_name(path)
    alike = (
        other for other in in_use if _normalise_name(other) == normalised and has_descriptive_name(other)
    )
    if other := next((other for other in alike if _is_clash(path, other)), None):
        yield findings.build_for_file("similar_names", path, other=other)


def has_descriptive_name(path: str) -> bool:
    """Whether a file's name is descriptive: not a log's date, or a stock name that any folder has."""
    is_log = roles.get_role(path).load == roles.Load.FOLDER
    return not is_log and not english.get_pattern("stock_name").fullmatch(paths.get_stem(path))


def _get_layer(path: str) -> str:
    return roles.get_role(path).pattern or ("shared/" if paths.is_shared(path) else "")


def _is_clash(path: str, other: str) -> bool:
    return (
        _get_layer(path) != _get_layer(other)
        and {paths.make_key(path), paths.make_key(other)} not in _EXPECTED_PAIRS
    )


def _normalise_name(path: str) -> str:
    """Reduce a file name so that case, punctuation, word order, endings, filler and spelling do not count."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", path.rpartition("/")[2][:-3])
    significant = re.sub(r"(?<=\w{3})our", "or", english.get_pattern("filler").sub("", name))
    return " ".join(sorted(terms.analyze_text(significant))) or paths.make_key(name)
