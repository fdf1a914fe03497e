"""Whose rows the running code may see.

Pages, REST, commands and tasks all enter a scope from here, and the manager of every owner's table
filters by it. A query outside any scope is an error, so that hidden rows are never taken for missing ones.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Final, Literal

ALL: Final = "all"
Scope = int | Literal["all"] | None

_current: ContextVar[Scope] = ContextVar("owner", default=None)


class NoScope(RuntimeError):
    pass


@contextmanager
def _enter(scope: Scope) -> Iterator[None]:
    previous = _current.set(scope)
    try:
        yield
    finally:
        _current.reset(previous)


def owner(owner_id: int | None) -> AbstractContextManager[None]:
    """Let the block see one owner's rows, or with None, nobody's."""
    return _enter(owner_id)


def all_owners() -> AbstractContextManager[None]:
    """For the few queries that cross owners by design: finding a token, moderation and sweeps."""
    return _enter(ALL)


def current() -> int | Literal["all"]:
    scope = _current.get()
    if scope is None:
        raise NoScope("An owner's table was queried outside scope.owner() and scope.all_owners().")
    return scope
