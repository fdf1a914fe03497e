"""Delete an account and all of its data. The last admin gets an empty account in its place."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.db import DatabaseError, OperationalError, transaction
from django.db.models import Q
from redis import RedisError

from identity import scope
from identity.accounts import accounts
from identity.actors import Actor
from identity.errors import Conflict, Invalid, Refusal, describe_cause
from identity.models import Soul, User
from memory.forgetting.traces import schedule_secure_delete
from soulkeep.backups import tables
from soulkeep.backups.account_data import backups, caches, rows
from transfer.importers import uploads

logger = logging.getLogger(__name__)

_ATTEMPTS = 3


class Erased(NamedTuple):
    uncleared: list[str]
    """The places outside the database that could not be cleared."""
    empty_account: User | None


def get_confirmation_phrase(user: User) -> str:
    return f"erase {user.username}"


def has_others(actor: Actor) -> bool:
    return User.objects.exclude(pk=actor.user.pk).exists()


def erase(actor: Actor, password: str, typed: str) -> Erased:
    actor.require_person()
    user = actor.user
    if not user.check_password(password):
        raise Invalid("That is not your password. Nothing was erased.", code="wrong_password")
    if typed.strip() != get_confirmation_phrase(user):
        raise Invalid(
            f"Type “{get_confirmation_phrase(user)}” to confirm. Nothing was erased.",
            code="needs_confirmation",
        )
    with scope.owner(user.pk):
        souls = list(Soul.objects.select_related("owner"))
    empty_account = _erase_rows(user)
    uncleared = []
    places: dict[str, Callable[[], None]] = {
        "an upload, which expires within the hour": partial(uploads.delete_all, user.pk),
        "the cache, which expires within the hour": partial(caches.clear, souls),
    }
    for place, clear in places.items():
        try:
            clear()
        except (DatabaseError, OSError, RedisError, Refusal) as error:
            logger.warning("Account %s is erased, but not from %s: %s", user.pk, place, describe_cause(error))
            uncleared.append(place)
    return Erased(uncleared, empty_account)


def _erase_rows(user: User) -> User | None:
    for _ in range(_ATTEMPTS):
        # Retry after a deadlock: the owner's agents may lock the same rows in another order.
        # Use every owner's scope, since the user's first-of-two approvals on others' proposals go too.
        with suppress(OperationalError), scope.all_owners(), transaction.atomic():
            # Lock the admins too, or the last two could delete their accounts at the same time.
            locked = User.objects.filter(accounts.ADMINS | Q(pk=user.pk)).order_by("pk")
            admins = [each for each in locked.select_for_update(no_key=True) if Actor(each).is_admin]
            # This stronger lock also blocks the insert of a row that refers to the account.
            User.objects.select_for_update().filter(pk=user.pk).first()
            schedule_secure_delete(user.pk)
            backups.erase_later(user)
            rows.delete(user, tables.State())
            # With no admin, the next start would offer the role to whoever opens a link.
            return accounts.recreate_admin(admins[0]) if admins == [user] else None
    raise Conflict(
        "The database is too busy, or its disk is full. Nothing was erased. Try again.", code="busy"
    )
