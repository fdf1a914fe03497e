"""The lock and transaction that every change to a soul's memories runs in."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from identity import scope
from identity.errors import Archived
from identity.models import Soul
from memory.models import Store


@contextmanager
def writing(soul: Soul, *, even_if_archived: bool = False) -> Iterator[Store]:
    """Lock the soul's store in a transaction, and increment the store's version.

    The lock is held until the commit, so versions become visible in order, and an index that has read up to
    one version has missed no earlier one.
    """
    if soul.archived_at and not even_if_archived:
        raise Archived(soul.name)
    with scope.owner(soul.owner_id), transaction.atomic():
        store, _ = Store.objects.select_for_update(no_key=True).get_or_create(
            owner_id=soul.owner_id, soul=soul
        )
        store.version += 1
        store.save(update_fields=["version"])
        yield store
