"""Match usernames without regard to case.

An installation may have two accounts whose names differ only by case, so an exact match comes first.
"""

from identity.errors import Conflict
from identity.models import User


def fold(name: str) -> str:
    return User.normalize_username(User.normalize_username(name).casefold())


def find(name: str) -> User | None:
    """Return the user with exactly that name, or else the only one whose name differs by case."""
    name = User.normalize_username(name)
    if not name.isprintable():
        return None
    if user := User.objects.filter(username=name).first():
        return user
    alike = _list_alike(name)
    return User.objects.filter(pk__in=alike).first() if len(alike) == 1 else None


def resolve(name: str) -> str:
    """Return one spelling for all that lead to the same account, or to none."""
    user = find(name)
    return user.username if user else fold(name)


def require_free(name: str, *, for_user: User | None = None) -> None:
    if any(for_user is None or pk != for_user.pk for pk in _list_alike(name)):
        raise Conflict(f"The username {name} is taken. Choose another.")


def _list_alike(name: str) -> list[int]:
    # In Python, since SQLite folds only ASCII, and PostgreSQL's folding depends on its locale.
    folded = fold(name)
    return [pk for pk, other in User.objects.values_list("pk", "username") if fold(other) == folded]
