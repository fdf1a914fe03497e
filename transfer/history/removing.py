"""Remove what one import added, in short transactions. Unlike an erasure, this allows importing it again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Q

from memory.forgetting import marks, removal, tombstones
from memory.forgetting.removal import Removal
from memory.forgetting.text_fields import CORRECTIONS, FACTS, MESSAGES, SESSIONS, Table
from memory.forgetting.traces import schedule_secure_delete
from memory.models import Correction, Entity, HiddenText, HistoryImport, Memory, Message, Session
from memory.sessions import passages
from serving import masked_secrets
from transfer.importers.attempts import BATCH_ROWS, Attempt


def remove(attempt: Attempt[HistoryImport], report: Callable[[HistoryImport], None]) -> None:
    row, soul = attempt.row, attempt.soul
    for rows, remove_batch in (
        (row.facts(manager="with_hidden"), _remove_facts),
        (row.messages, _remove_messages),
    ):
        while rows.exists():
            with _removing(attempt) as removed:
                ids = list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH_ROWS])
                remove_batch(removed, row, ids)
                attempt.update(done=row.done + len(ids), failures=0)
            report(row)
    with attempt.step():
        if row.total:
            secrets = soul.secrets.filter(created_at__gte=row.created_at, restored=False)
            masked_secrets.delete_unused(soul, set(secrets.values_list("tag", flat=True)))
            schedule_secure_delete(soul.owner_id)
        attempt.delete()


@contextmanager
def _removing(attempt: Attempt[HistoryImport]) -> Iterator[Removal]:
    with attempt.step(), removal.removing(attempt.soul) as removed:
        yield removed
        attempt.soul.hidings.filter(texts=None).delete()
        removed.store.erased_version = removed.store.version
        removed.store.save(update_fields=["erased_version"])


def _remove_facts(removed: Removal, row: HistoryImport, ids: Sequence[int]) -> None:
    removed.memory_ids.update(ids)
    removal.clear_derived(removed)
    _delete_memories(removed, ids)


def _remove_messages(removed: Removal, row: HistoryImport, ids: Sequence[int]) -> None:
    messages = Message.objects.filter(pk__in=ids)
    sessions = list(removed.soul.sessions.filter(pk__in=messages.values("session")))
    _keep_erasures(sessions, ids)
    linked = Memory.with_hidden.filter(message__in=ids)
    # A fact that the soul had before, or that someone chose to keep, only loses its source.
    extracted = Q(origin=Memory.Origin.EXTRACTION, created_at__gte=row.created_at, pinned=False)
    memory_ids = list(linked.filter(Q(kind=Memory.Kind.PASSAGE) | extracted).values_list("pk", flat=True))
    removed.memory_ids.update(memory_ids)
    removed.message_ids.update(ids)
    removed.session_ids.update(session.pk for session in sessions)
    removal.clear_derived(removed)
    _delete_memories(removed, memory_ids)
    linked.update(quote="")
    _delete_hidden(MESSAGES, ids)
    messages.delete()
    for session in sessions:
        following = session.messages.filter(pk__gt=ids[0], role__in=Message.SPEAKERS).first()
        if following:
            # Its passages quote the removed message as their context.
            passages.rewrite(removed.store, removed.soul, following, [])
        elif session.imported and not session.messages.exists():
            _delete_hidden(SESSIONS, [session.pk])
            session.delete()


def _keep_erasures(sessions: Sequence[Session], ids: Sequence[int]) -> None:
    """Keep a later import from restoring the messages from which the owner erased something."""
    hidden = HiddenText.objects.filter(table=MESSAGES.label, row__in=ids, text__contains=marks.ERASED)
    erased = Message.objects.filter(
        Q(text__contains=marks.ERASED) | Q(pk__in=hidden.values("row")), pk__in=ids
    )
    keys = list(erased.values_list("session", "key"))
    for session in sessions:
        tombstones.record_message_keys(session, [key for pk, key in keys if pk == session.pk])


def _delete_memories(removed: Removal, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), BATCH_ROWS):
        batch = ids[start : start + BATCH_ROWS]
        found = removed.soul.entities.exclude(state__in=[Entity.State.NAMED, Entity.State.DISMISSED])
        entity_ids = list(found.filter(mentions__memory__in=batch).values_list("pk", flat=True))
        corrections = Correction.objects.filter(memory__in=batch)
        _delete_hidden(CORRECTIONS, list(corrections.values_list("pk", flat=True)))
        _delete_hidden(FACTS, batch)
        Memory.with_hidden.filter(pk__in=batch).delete()
        Entity.objects.filter(pk__in=entity_ids, mentions=None).delete()


def _delete_hidden(table: Table, ids: Sequence[int]) -> None:
    HiddenText.objects.filter(table=table.label, row__in=ids).delete()
