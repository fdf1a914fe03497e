"""The checks of how a soul's files stand to each other."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from identity.files import paths, roles
from serving.health import content_checks, english, findings
from serving.health.findings import Finding
from serving.health.texts import Text
from textlib import terms

# A map may also give a path with no link around it: in backticks, with spaces in its name, or bare.
_MENTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"`([^`]{1,400}\.md)`",
        r"\b((?:memory|playbook)/[^/]{1,255}?\.md)",
        r"(?<![\w./-])[./]{0,9}+([\w./-]{1,400}\.md)",
    )
]
# The first inherits from the second, and an import puts a second persona file under core/.
_MEANT_TO_PAIR = [{paths.INSTRUCTIONS, paths.SHARED_INSTRUCTIONS}, {paths.IDENTITY, "core/identity.md"}]


def unindexed(
    in_use: Collection[str],
    starts: Iterable[str],
    read: Mapping[str, Text],
    resolve: Callable[[str], str | None],
) -> Iterator[Finding]:
    """The notes that no chain of links reaches from `starts`. Procedures count once the soul keeps maps."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        if text := read.get(waiting.pop()):
            found = {path for target in _targets(text) if (path := resolve(target))} - reached
            reached |= found
            waiting += found
    has_maps = any(roles.get_role(path) is roles.INDEX for path in in_use)
    notes = (roles.SELF_MEMORY, roles.PLAYBOOK) if has_maps else (roles.SELF_MEMORY,)
    for path in in_use:
        if path not in reached and roles.get_role(path) in notes:
            name = paths.get_stem(path) if resolve(paths.get_stem(path)) == path else path.removesuffix(".md")
            yield findings.in_file("unindexed_note", path, name=name)


def _targets(text: Text) -> Iterator[str]:
    yield from (link.text for link in content_checks.links_of(text))
    for line in (*text.literal, *text.prose):
        if ".md" in line.text.lower():
            yield from (mention for pattern in _MENTIONS for mention in pattern.findall(line.text))


def similar_names(in_use: Iterable[str]) -> Iterator[Finding]:
    """Each file that is named like one in another layer. Of two, the one that is easier to rename."""
    first: dict[str, dict[str, str]] = defaultdict(dict)
    named = [path for path in in_use if has_a_chosen_name(path)]
    for path in sorted(
        named, key=lambda path: (not roles.get_role(path).is_one_file, not paths.is_shared(path))
    ):
        layers = first[_gist(path)]
        if other := next((other for other in layers.values() if _clash(path, other)), None):
            yield findings.in_file("similar_names", path, other=other)
        layers.setdefault(_layer(path), path)


def named_like(path: str, in_use: Iterable[str]) -> Iterator[Finding]:
    """The same for one new file."""
    gist = _gist(path)
    alike = (other for other in in_use if _gist(other) == gist and has_a_chosen_name(other))
    if other := next((other for other in alike if _clash(path, other)), None):
        yield findings.in_file("similar_names", path, other=other)


def has_a_chosen_name(path: str) -> bool:
    """Logs are named for their dates, and a few names are in every folder."""
    is_log = roles.get_role(path).load == roles.Load.FOLDER
    return not is_log and not english.pattern("stock_name").fullmatch(paths.get_stem(path))


def _layer(path: str) -> str:
    return roles.get_role(path).pattern or ("shared/" if paths.is_shared(path) else "")


def _clash(path: str, other: str) -> bool:
    return (
        _layer(path) != _layer(other) and {paths.make_key(path), paths.make_key(other)} not in _MEANT_TO_PAIR
    )


def _gist(path: str) -> str:
    """A name without its case, punctuation, word order, endings, filler or British spelling."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", path.rpartition("/")[2][:-3])
    telling = re.sub(r"(?<=\w{3})our", "or", english.pattern("filler").sub("", name))
    return " ".join(sorted(terms.of_text(telling))) or paths.make_key(name)
