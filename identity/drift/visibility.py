"""Which core values a reviewer may see: all for the owner, and a proposal's public files for a moderator."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from identity.drift.file_core_values import FileMarks
from identity.files import paths
from identity.models import Soul, User


class CoreValue(NamedTuple):
    path: str
    text: str


def select_values(
    user: User, soul: Soul, marked: Iterable[FileMarks], touched: Collection[str]
) -> list[CoreValue]:
    return [
        CoreValue(each.path, value)
        for each in marked
        if paths.get_served_path(each.path, soul.self_space) and may_read(user, soul, each.path, touched)
        for value in each.held
    ]


def may_read(user: User, soul: Soul, path: str, touched: Collection[str]) -> bool:
    if user.pk == soul.owner_id:
        return True
    return not paths.is_private(path) and paths.make_key(path) in map(paths.make_key, touched)
