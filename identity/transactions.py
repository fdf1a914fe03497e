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
    """Put off `begin`, which opens a transaction around the block's writes, until `begin_deferred`.

    So the block can work on text first, while it holds no lock.
    """
    previous = _deferred.set(begin)
    try:
        yield
    finally:
        _deferred.reset(previous)


def begin_deferred() -> None:
    """Call it just before the outermost transaction of a write. Only the first call does anything."""
    begin = _deferred.get()
    if begin:
        _deferred.set(None)
        begin()


@contextmanager
def lock_soul(soul: Soul, *, even_if_archived: bool = False) -> Iterator[None]:
    """Run a change alone, on a fresh `soul`, and retire the soul's cached bootstraps with it.

    The lock is the owner's row, not the soul's, because the shared layer belongs to all their souls.
    `Proposed` is the one exception that commits, so that the proposal which it announces exists.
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
        except Proposed as instead:
            proposed = instead
        invalidate_bootstraps(soul)
    if proposed:
        raise proposed


def lock_owner(soul: Soul) -> None:
    """Inside a transaction, and before any lock on a session or on the memories, so that none deadlock."""
    User.objects.select_for_update(no_key=True).values("pk").get(pk=soul.owner_id)


def invalidate_bootstraps(soul: Soul) -> None:
    """Retire the soul's cached bootstraps, for a change outside `lock_soul` that they would show."""
    soul.stamp = uuid.uuid4()
    soul.save(update_fields=["stamp"])


def record(
    actor: Actor, soul: Soul, verb: AuditEntry.Verb, subject: object = "", *, proposal: Proposal | None = None
) -> None:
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
