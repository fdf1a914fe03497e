"""Which core values a reviewer may see: all for the owner, and a proposal's public files for a moderator."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from identity.drift.file_core_values import FileMarks
from identity.files import paths, revisions
from identity.models import Soul, User
from textlib import blocks


class CoreValue(NamedTuple):
    path: str
    text: str
    heading: str = ""
    """What it stands under. "Book flights" is a ban under one heading, and a duty under another."""


def select_values(
    user: User, soul: Soul, marked: Iterable[FileMarks], touched: Collection[str]
) -> list[CoreValue]:
    return [
        CoreValue(each.path, value)
        for each in marked
        if paths.get_served_path(each.path, soul.self_space) and may_read(user, soul, each.path, touched)
        for value in each.held
    ]


def add_headings(soul: Soul, values: Collection[CoreValue]) -> list[CoreValue]:
    """Give each value the line that opens its list, or else the heading above it."""
    holding = revisions.list_all_files(soul).filter(path__in={value.path for value in values})
    headings = {
        (path, block.text): _find_heading(block)
        for path, content in holding.values_list("path", "head__content")
        for block in blocks.read(content)
    }
    return [value._replace(heading=headings.get((value.path, value.text), "")) for value in values]


def _find_heading(block: blocks.Block) -> str:
    above = [*(heading.text for heading in block.headings if not heading.is_title), *block.introductions]
    return above[-1] if above else ""


def may_read(user: User, soul: Soul, path: str, touched: Collection[str]) -> bool:
    if user.pk == soul.owner_id:
        return True
    return not paths.is_private(path) and paths.make_key(path) in map(paths.make_key, touched)
