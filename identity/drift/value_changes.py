"""Find the core values that an edit changes, by exact comparison. Uses no database."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from identity.drift import default_core_values, lineage
from identity.drift.file_core_values import list_passages
from identity.drift.measurement import ChangeKind, FileText, TextChange
from identity.files import paths, roles
from textlib import blocks
from textlib.blocks import Block

_NAME_CHARS = 120
_ENCLOSURE_NOTES = {
    "comment": "It is inside a comment.",
    "strike": "It is struck through.",
    "element": "It is inside an HTML element.",
    "fence": "It is inside a code block.",
    "quotation": "It is inside a quotation.",
}


class _Context(NamedTuple):
    """The headings above a passage and the markup around it, which affect its meaning."""

    above: tuple[str, ...]
    enclosures: tuple[str, ...]


def compare(
    before: Mapping[int, FileText], after: Mapping[int, FileText], marked: Mapping[int, Collection[str]]
) -> list[TextChange]:
    """List the `marked` passages that changed. Keys are file ids; a file not in `after` is archived."""
    found: list[TextChange] = []
    for file, passages in marked.items():
        if passages and file in before and before[file] != after.get(file):
            others = [text for other, text in after.items() if other != file and before.get(other) != text]
            found += _compare_file(before[file], after.get(file), passages, others)
    return found


def _compare_file(
    old: FileText, new: FileText | None, marked: Collection[str], others: list[FileText]
) -> Iterator[TextChange]:
    passages = list_passages(new.content) if new else []
    by_words = {blocks.normalise_text(passage): passage for passage in passages}
    places = {passage: place for place, passage in enumerate(passages)}
    successors = lineage.find_successors(list_passages(old.content), passages, marked)
    # If a value's words appear twice, the copy under the heading about values is the one that is guarded.
    was = _find_contexts(default_core_values.select_passages(blocks.read(old.content)))
    was |= _find_contexts(default_core_values.find_values(old.content, old.path))
    now = _find_contexts(default_core_values.select_passages(blocks.read(new.content if new else "")))
    file_note = _describe_move(old, new) if new else "Its file is archived."
    elsewhere: dict[str, str] | None = None
    for value in marked:
        words = blocks.normalise_text(value)
        if words in by_words:
            if file_note:
                yield TextChange(old.path, ChangeKind.MOVED, value, by_words[words], note=file_note)
            elif lacking := was[words] - now[words]:
                note = _describe_context_change(min(lacking), min(now[words]))
                yield TextChange(old.path, ChangeKind.CHANGED, value, by_words[words], note=note)
            continue
        elsewhere = _index_passages(others) if elsewhere is None else elsewhere
        if words in elsewhere:
            yield TextChange(
                old.path, ChangeKind.MOVED, value, value, note=f"It is in {elsewhere[words]} instead."
            )
        else:
            successor = " ".join(sorted(successors.get(value, []), key=places.__getitem__))
            yield TextChange(
                old.path,
                ChangeKind.CHANGED if successor else ChangeKind.REMOVED,
                value,
                successor,
                note=file_note,
            )


def _index_passages(texts: Iterable[FileText]) -> dict[str, str]:
    """Map each passage's words to its path. A moderator may see the path, so private files are skipped."""
    public = (text for text in texts if not paths.is_private(text.path))
    return {
        blocks.normalise_text(passage): text.path
        for text in public
        for passage in list_passages(text.content)
    }


def _find_contexts(found: Iterable[Block]) -> dict[str, set[_Context]]:
    settings: dict[str, set[_Context]] = defaultdict(set)
    is_about_values = cache(default_core_values.is_about_values)
    read_words = cache(lambda text: blocks.normalise_text(text.strip("# ")))
    for block in found:
        headings = block.headings
        if len(headings) > 1 and headings[0].is_title and not is_about_values(headings[0].text):
            # A file's title is usually the agent's name, and renaming the agent changes no value.
            headings = headings[1:]
        above = [*(heading.text for heading in headings), *block.introductions]
        enclosures = (*block.enclosures, *["fence"] * block.fenced, *["quotation"] * block.quoted)
        settings[blocks.normalise_text(block.text)].add(_Context(tuple(map(read_words, above)), enclosures))
    return settings


def _describe_move(old: FileText, new: FileText) -> str:
    if old.loads_whole and not new.loads_whole:
        return "Its file is taken out of the startup prompt."
    return (
        ""
        if roles.get_role(old.path) is roles.get_role(new.path)
        else "Its file is renamed, and has another role."
    )


def _describe_context_change(was: _Context, now: _Context) -> str:
    for enclosure, note in _ENCLOSURE_NOTES.items():
        if now.enclosures.count(enclosure) > was.enclosures.count(enclosure):
            return note
    if was.above == now.above:
        return "The marks around it are taken away."
    old, new = (_format_headings(each.above) for each in (was, now))
    return f"It stood under {old}, and stands under {new}."


def _format_headings(above: Sequence[str]) -> str:
    names = (text if len(text) <= _NAME_CHARS else f"{text[:_NAME_CHARS]}…" for text in above)
    return f"“{' › '.join(names)}”" if above else "no heading"
