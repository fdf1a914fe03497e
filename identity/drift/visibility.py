"""What a reviewer may see: the owner everything, and a moderator the public files that a proposal touches."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from identity import scope
from identity.actors import Actor
from identity.drift import core_values
from identity.drift.file_core_values import Marks
from identity.errors import NotFound
from identity.files import change_sets, paths
from identity.models import Proposal, Soul, User


class CoreValue(NamedTuple):
    path: str
    text: str


def list_core_values(actor: Actor, soul: Soul) -> list[CoreValue]:
    """All that are in force, for the owner."""
    actor.require_owner(soul)
    return select_values(actor.user, soul, core_values.current(soul).values(), ())


def list_values_for_review(actor: Actor, proposal: Proposal) -> list[CoreValue]:
    """The core values in force that this reviewer may see beside this proposal."""
    actor.require_person()
    is_private = proposal.quotes_private or paths.is_private(proposal.path)
    if proposal.owner_id != actor.user.pk and (is_private or not actor.is_moderator):
        raise NotFound("There is no such proposal.")
    with scope.owner(proposal.owner_id):
        touched = [proposal.path] if proposal.is_text else change_sets.stored(proposal).touched
        return select_values(actor.user, proposal.soul, core_values.current(proposal.soul).values(), touched)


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
