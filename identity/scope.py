"""Track which owner's rows the running code may query.

Pages, REST, commands and tasks all enter a scope from here, and the manager of every owned table filters by
that scope. A query outside any scope is an error, so that hidden rows are never mistaken for missing ones. On
PostgreSQL, `identity.rls` also passes the scope to row-level security.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Final, Literal, NamedTuple, TypeVar

ALL: Final = "all"
Scope = int | Literal["all"] | None
Role = Literal["owner", "moderator", "admin"]
Value = TypeVar("Value")


class Person(NamedTuple):
    """The signed-in user. Entering another owner's scope gives them no more than their role allows."""

    id: int
    role: Role


_current: ContextVar[Scope] = ContextVar("owner", default=None)
_person: ContextVar[Person | None] = ContextVar("person", default=None)


class NoScope(RuntimeError):
    pass


@contextmanager
def _set_temporarily(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    previous = variable.set(value)
    try:
        yield
    finally:
        variable.reset(previous)


def owner(owner_id: int | None) -> AbstractContextManager[None]:
    """Limit the block's queries to one owner's rows. With None, every such query raises `NoScope`."""
    return _set_temporarily(_current, owner_id)


def all_owners() -> AbstractContextManager[None]:
    """Allow the few queries that cross owners by design: finding a token, moderation and sweeps."""
    return _set_temporarily(_current, ALL)


@contextmanager
def signed_in(person: Person) -> Iterator[None]:
    """Enter the scope of a signed-in person's request."""
    with _set_temporarily(_person, person), owner(person.id):
        yield


@contextmanager
def on_behalf_of(owner_id: int) -> Iterator[None]:
    """Query with the owner's full access, whoever is signed in: for their own or an approved request."""
    with _set_temporarily(_person, None), owner(owner_id):
        yield


def get_state() -> tuple[Scope, Person | None]:
    return _current.get(), _person.get()


def get_current() -> int | Literal["all"]:
    scope = _current.get()
    if scope is None:
        raise NoScope("An owner's table was queried outside scope.owner() and scope.all_owners().")
    return scope
