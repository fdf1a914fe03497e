"""Which core values a reviewer may see: all for the owner, and a proposal's public files for a moderator."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from identity.drift.file_core_values import Marks
from identity.files import paths
from identity.models import Soul, User


class CoreValue(NamedTuple):
    path: str
    text: str


def select_values(
    user: User, soul: Soul, marked: Iterable[Marks], touched: Collection[str]
) -> list[CoreValue]:
    return [
        CoreValue(each.path, value)
        for each in marked
        if paths.served(each.path, soul.self_space) and may_read(user, soul, each.path, touched)
        for value in each.held
    ]


def may_read(user: User, soul: Soul, path: str, touched: Collection[str]) -> bool:
    if user.pk == soul.owner_id:
        return True
    return not paths.is_private(path) and paths.key(path) in map(paths.key, touched)
