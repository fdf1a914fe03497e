"""Health checks on the content of one file or memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from identity import limits
from identity.files import paths, roles, wiki_links
from serving.health import english, findings, texts
from serving.health.findings import Finding
from serving.health.texts import Line, Text

MAX_IDENTITY_CHARS = 8_000
# A memory is one fact, so its opening tells what it is about.
MEMORY_CHARS = 600

_CODE = re.compile(r"`[^`]*`")
_MARKDOWN_LINK = re.compile(r"\]\(<?(?!/|~)([^():<>\[\]#]{1,400}\.md)[>#) ]", re.IGNORECASE)
_NO_SELF_FILE = re.compile(r"^$|\{\{|\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|canvas|base)$", re.IGNORECASE)


@dataclass(frozen=True)
class CheckContext:
    names: english.Names
    resolve: Callable[[str], str | None]


def check_size(path: str, chars: int, size: int) -> Iterator[Finding]:
    if size > limits.FILE_WARNING_BYTES:
        yield findings.build_for_file(
            "large_file", path, kb=size / 1000, limit=limits.FILE_WARNING_BYTES // 1000
        )
    if roles.get_role(path) is roles.IDENTITY and chars > MAX_IDENTITY_CHARS:
        yield findings.build_for_file("bloated_entry", path, chars=chars, limit=MAX_IDENTITY_CHARS)


def check_file(path: str, content: str, text: Text, context: CheckContext) -> Iterator[Finding]:
    """Check a file. `path` is its display path, and `text` is the part of `content` to check."""
    role = roles.get_role(path)
    yield from check_size(path, len(content), len(content.encode()))
    if role is not roles.DERIVATION:
        for number, target in find_links(text):
            if not context.resolve(target):
                yield findings.build_for_file("dangling_link", path, number, target)
    if role is roles.IDENTITY:
        yield from _find_settings(path, text)
    # Skip the goals file: temporary status belongs there, and goals often mention the owner's life.
    if paths.make_key(paths.get_stored_path(path)).startswith("self/") and role is not roles.GOALS:
        yield from _find_misplaced(path, content, text, context.names)


def find_links(text: Text) -> Iterator[Line]:
    """Yield the target of each wiki link and each relative Markdown link."""
    for number, line in text.prose:
        if "[" in line:
            wiki = [link.target.removesuffix("\\") for link in wiki_links.find_links(line)]
            plain = [unquote(target) for target in _MARKDOWN_LINK.findall(_CODE.sub("", line))]
            for target in dict.fromkeys([*wiki, *plain]):
                if not _NO_SELF_FILE.search(target):
                    yield Line(number, re.sub(r"^(?:\.\.?/)+", "", target))


def _find_settings(path: str, text: Text) -> Iterator[Finding]:
    literal = [line for line in text.literal if english.is_setting(line.text, literal=True)]
    prose = [line for line in text.prose if not texts.is_quotation(line) and english.is_setting(line.text)]
    return (findings.build_for_file("settings_in_identity", path, *line) for line in sorted(literal + prose))


def _find_misplaced(path: str, content: str, text: Text, names: english.Names) -> Iterator[Finding]:
    role = roles.get_role(path)
    is_log = paths.make_key(path).startswith(("self/journal/", "self/sessions/"))
    in_character = role in (roles.IDENTITY, roles.PERSONA, roles.METHODOLOGY)
    said: list[tuple[int | None, str]] = list(text.said())
    # Check a note's file name too: it states the note's claim, and appears in every bootstrap.
    claim = paths.get_stem(path)
    if role is roles.SELF_MEMORY and claim not in content:
        said.insert(0, (None, re.sub("[-_]", " ", claim)))
    you_is_owner = not (in_character and english.addresses_the_agent(content))
    for number, sentence in said:
        if english.is_personal_fact(sentence, names, in_character=in_character, you_is_owner=you_is_owner):
            yield findings.build_for_file("owner_fact_in_self", path, number, sentence)
        elif not is_log and english.is_temporary_status(sentence, names):
            yield findings.build_for_file("status_in_self", path, number, sentence)


def check_memories(
    memories: Iterable[tuple[int, str, bool]], names: english.Names, *, self_space: bool
) -> Iterator[Finding]:
    """Find self-knowledge in memories, each given as its id, its text, and whether "I" is the owner."""
    for pk, text, by_owner in memories:
        opening = text[:MEMORY_CHARS]
        if english.may_be_self_knowledge(opening, names):
            for line in texts.read(opening).said():
                if english.is_self_knowledge(line.text, names, by_owner=by_owner):
                    yield findings.build_for_memory(
                        "self_knowledge_in_memory", pk, *line, self_space=self_space
                    )
                    break
