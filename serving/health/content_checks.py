"""The checks of what one file or memory says."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from identity import limits
from identity.files import paths, roles, wiki_links
from serving.health import english, findings, texts
from serving.health.findings import Finding
from serving.health.texts import Line, Text

ENTRY_CHARS = 8_000
# A memory is one fact, so its opening tells what it is about.
MEMORY_CHARS = 600

_CODE = re.compile(r"`[^`]*`")
_MARKDOWN_LINK = re.compile(r"\]\(<?(?!/|~)([^():<>\[\]#]{1,400}\.md)[>#) ]", re.IGNORECASE)
_NO_SELF_FILE = re.compile(r"^$|\{\{|\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|canvas|base)$", re.IGNORECASE)


@dataclass(frozen=True)
class Surroundings:
    names: english.Names
    resolve: Callable[[str], str | None]


def of_size(path: str, chars: int, size: int) -> Iterator[Finding]:
    if size > limits.FILE_WARNING_BYTES:
        yield findings.in_file("large_file", path, kb=size / 1000, limit=limits.FILE_WARNING_BYTES // 1000)
    if roles.get_role(path) is roles.IDENTITY and chars > ENTRY_CHARS:
        yield findings.in_file("bloated_entry", path, chars=chars, limit=ENTRY_CHARS)


def of_file(path: str, content: str, text: Text, around: Surroundings) -> Iterator[Finding]:
    """`path` is as it is served, and `text` is the part of `content` to read."""
    role = roles.get_role(path)
    yield from of_size(path, len(content), len(content.encode()))
    if role is not roles.DERIVATION:
        for number, target in links_of(text):
            if not around.resolve(target):
                yield findings.in_file("dangling_link", path, number, target)
    if role is roles.IDENTITY:
        yield from _settings(path, text)
    # The goals are where passing status belongs, and they often name what the owner is going through.
    if paths.make_key(paths.get_stored_path(path)).startswith("self/") and role is not roles.GOALS:
        yield from _misplaced(path, content, text, around.names)


def links_of(text: Text) -> Iterator[Line]:
    """The target of each wiki link, and of each Markdown link to a file beside it."""
    for number, line in text.prose:
        if "[" in line:
            wiki = [link.target.removesuffix("\\") for link in wiki_links.find_links(line)]
            plain = [unquote(target) for target in _MARKDOWN_LINK.findall(_CODE.sub("", line))]
            for target in dict.fromkeys([*wiki, *plain]):
                if not _NO_SELF_FILE.search(target):
                    yield Line(number, re.sub(r"^(?:\.\.?/)+", "", target))


def _settings(path: str, text: Text) -> Iterator[Finding]:
    literal = [line for line in text.literal if english.is_setting(line.text, literal=True)]
    prose = [line for line in text.prose if not texts.is_quotation(line) and english.is_setting(line.text)]
    return (findings.in_file("settings_in_identity", path, *line) for line in sorted(literal + prose))


def _misplaced(path: str, content: str, text: Text, names: english.Names) -> Iterator[Finding]:
    role = roles.get_role(path)
    is_log = paths.make_key(path).startswith(("self/journal/", "self/sessions/"))
    in_character = role in (roles.IDENTITY, roles.PERSONA, roles.METHODOLOGY)
    said: list[tuple[int | None, str]] = list(text.said())
    # A note's name is its claim, and is in every bootstrap.
    if role is roles.SELF_MEMORY and (claim := paths.get_stem(path)) not in content:
        said.insert(0, (None, re.sub("[-_]", " ", claim)))
    you_is_owner = not (in_character and english.addresses_the_agent(content))
    for number, sentence in said:
        if english.tells_of_a_life(sentence, names, in_character=in_character, you_is_owner=you_is_owner):
            yield findings.in_file("owner_fact_in_self", path, number, sentence)
        elif not is_log and english.is_passing_status(sentence, names):
            yield findings.in_file("status_in_self", path, number, sentence)


def of_memories(
    memories: Iterable[tuple[int, str, bool]], names: english.Names, *, self_space: bool
) -> Iterator[Finding]:
    """Given each memory's id, its text, and whether its "I" is the owner."""
    for pk, text, by_owner in memories:
        if english.may_be_self_knowledge(opening := text[:MEMORY_CHARS], names):
            for line in texts.read(opening).said():
                if english.is_self_knowledge(line.text, names, by_owner=by_owner):
                    yield findings.in_memory("self_knowledge_in_memory", pk, *line, self_space=self_space)
                    break
