"""Store a staged history in short transactions. Each is safe to repeat, since only what is new is added."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from django.utils import timezone

from identity import jobs, limits, masking
from identity.actors import Actor
from memory.forgetting import marks
from memory.forgetting.tombstones import ErasedWords
from memory.memories import indexing, memories
from memory.models import HistoryImport, Memory, Session
from memory.sessions import appending, passage_backfill
from memory.sessions.appending import PreparedMessage
from transfer.history import changes, staging
from transfer.history.conversations import Conversation, Message, Record
from transfer.importers import remembering
from transfer.importers.attempts import Attempt, split_batches

BATCH_CHARS = 64 * limits.KIB


def store(attempt: Attempt[HistoryImport], report: Callable[[HistoryImport], None]) -> None:
    """Store the entries that the owner kept, from where the last attempt stopped."""
    row = attempt.row
    left_out = set(row.left_out)
    entries = [entry for entry in staging.load_listing(row).entries if entry.key not in left_out]
    writer = _Writer(attempt)
    items = (staging.load_item(row, entry) for entry in entries[row.done :])
    # One job for each batch would flood the queue. The embedding sweep handles batches after the first.
    with jobs.deduplicated():
        for is_record, group in groupby(items, lambda item: isinstance(item, Record)):
            if is_record:
                records = (item for item in group if isinstance(item, Record))
                for batch in split_batches(records, lambda each: len(each.text), remembering.BATCH_CHARS):
                    writer.add_records(batch)
                    report(row)
            else:
                for conversation in (item for item in group if isinstance(item, Conversation)):
                    writer.add_conversation(conversation)
                    report(row)
    indexing.queue_embedding(attempt.soul)


class _Writer:
    def __init__(self, attempt: Attempt[HistoryImport]) -> None:
        self.attempt, self.row, self.soul = attempt, attempt.row, attempt.soul
        self.actor = Actor(self.soul.owner, job="an import")
        self.new_facts = changes.NewFacts(self.actor, self.soul)

    def add_records(self, records: Sequence[Record]) -> None:
        with masking.counting() as tally:
            masked = [replace(record, text=masking.mask(self.soul, record.text)) for record in records]
        with self.attempt.step():
            self.new_facts.reload_erased()
            facts = [fact for fact in map(self.new_facts.convert, masked) if fact]
            stored = memories.store_prepared(self.actor, self.soul, facts, origin=Memory.Origin.IMPORT)
            added = Memory.objects.filter(pk__in=[fact.pk for fact in stored]).update(history_import=self.row)
            self._count(done=len(records), fact_count=added, masked_count=tally.masked)

    def add_conversation(self, conversation: Conversation) -> None:
        session = changes.find_session(self.soul, conversation)
        new = changes.find_new_messages(session, conversation).messages
        batches = list(split_batches(new, lambda message: len(message.text), BATCH_CHARS))
        for number, batch in enumerate(batches, start=1):
            self._add_messages(conversation, batch, is_last=number == len(batches))
        if not batches:
            with self.attempt.step():
                self._count(done=1)

    def _add_messages(
        self, conversation: Conversation, messages: Sequence[Message], *, is_last: bool
    ) -> None:
        with masking.counting() as tally:
            prepared = [self._read_message(message) for message in messages]
        prepared = appending.prepare(changes.find_session(self.soul, conversation), prepared)
        with self.attempt.step():
            # Look again under the lock: the owner may have erased the session, or imported it twice at once.
            session = changes.find_session(self.soul, conversation)
            new = changes.drop_known(session, messages)
            keys = {message.id for message in new.messages}
            prepared = [said for said in prepared if said.key in keys]
            # A filter on the import could make SQLite read all of the import's messages.
            last_import = (
                session.messages.values_list("history_import", flat=True).last() if session.pk else None
            )
            if prepared:
                if not session.pk:
                    self._create_session(session, conversation, prepared)
                self._append(session, prepared)
            self._count(
                done=is_last,
                conversation_count=last_import != self.row.pk and bool(prepared),
                message_count=len(prepared),
                masked_count=tally.masked,
            )

    def _read_message(self, message: Message) -> PreparedMessage:
        said = appending.read_message(self.soul, message.role, message.text)
        return replace(said, key=message.id, occurred_at=min(message.time, timezone.now()))

    def _create_session(
        self, session: Session, conversation: Conversation, prepared: Sequence[PreparedMessage]
    ) -> None:
        session.project = conversation.project
        opening = next((message for message in conversation.messages if message.role == "user"), None)
        # A title is made from the opening message, and would give away what was erased from it.
        if opening and any(said.key == opening.id and marks.ERASED not in said.text for said in prepared):
            session.title = ErasedWords(self.soul.owner, session.created_at).cut(conversation.title)
        session.closings = 1
        session.save()

    def _append(self, session: Session, prepared: Sequence[PreparedMessage]) -> None:
        passage_backfill.add_passages(self.actor, session)
        added = [message for message, _ in appending.append_all(self.actor, session, prepared, self.row)]
        session.active_at = max(session.active_at, *(message.occurred_at for message in added))
        session.closed_at = max(session.closed_at or session.active_at, session.active_at)
        session.closed_through = added[-1].pk
        if self.row.uses_model:
            # The sweep of sessions queues the reading.
            session.reading_due_at = session.reading_due_at or timezone.now()
        elif not session.pending:
            session.read_through = session.closed_through
        session.save(
            update_fields=["active_at", "closed_at", "closed_through", "reading_due_at", "read_through"]
        )

    def _count(self, **added: int) -> None:
        self.attempt.update(failures=0, **{name: getattr(self.row, name) + n for name, n in added.items()})
