"""The transaction in which a soul changes, and the audit entry that goes with it."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from identity import scope
from identity.actors import Actor
from identity.errors import Archived, Proposed
from identity.models import AuditEntry, Proposal, Soul, User

Verb = AuditEntry.Verb

_deferred: ContextVar[Callable[[], None] | None] = ContextVar("deferred", default=None)


@contextmanager
def deferring(begin: Callable[[], None]) -> Iterator[None]:
    """Delay `begin`, which opens a transaction around the block's writes, until `begin_deferred`.

    This lets the block process text first, while it holds no lock.
    """
    previous = _deferred.set(begin)
    try:
        yield
    finally:
        _deferred.reset(previous)


def begin_deferred() -> None:
    """Open the deferred transaction, if any. Call it just before a write's outermost `atomic`."""
    begin = _deferred.get()
    if begin:
        _deferred.set(None)
        begin()


@contextmanager
def lock_soul(soul: Soul, *, even_if_archived: bool = False) -> Iterator[None]:
    """Open a transaction, lock and refresh `soul`, and invalidate its cached bootstraps at the end.

    The lock is on the owner's row, not the soul's, because the shared layer belongs to all their souls.
    `Proposed` is the only exception that commits, so that the proposal which it reports is saved.
    """
    proposed = None
    with scope.owner(soul.owner_id), transaction.atomic():
        lock_owner(soul)
        soul.refresh_from_db(
            fields=["name", "self_space", "evolution", "policy", "first_meeting", "archived_at"]
        )
        if soul.archived_at and not even_if_archived:
            raise Archived(soul.name)
        try:
            yield
        except Proposed as error:
            proposed = error
        invalidate_bootstraps(soul)
    if proposed:
        raise proposed


def lock_owner(soul: Soul) -> None:
    """Lock the owner's row. To avoid deadlocks, do so before locking a session or the memories."""
    User.objects.select_for_update(no_key=True).values("pk").get(pk=soul.owner_id)


def invalidate_bootstraps(soul: Soul) -> None:
    """Invalidate the soul's cached bootstraps. Call it after a change made outside `lock_soul`."""
    soul.stamp = uuid.uuid4()
    soul.save(update_fields=["stamp"])


def record(
    actor: Actor, soul: Soul, verb: AuditEntry.Verb, subject: object = "", *, proposal: Proposal | None = None
) -> None:
    """Write an audit entry."""
    build_audit_entry(actor, soul, verb, subject, proposal=proposal).save()


def build_audit_entry(
    actor: Actor, soul: Soul, verb: AuditEntry.Verb, subject: object = "", *, proposal: Proposal | None = None
) -> AuditEntry:
    return AuditEntry(
        owner_id=soul.owner_id,
        soul=soul,
        actor=str(actor),
        verb=verb,
        subject=str(subject),
        proposal=proposal,
    )
