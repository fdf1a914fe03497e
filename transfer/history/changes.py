"""Compare a conversation or a record with what a soul has, or has erased, to find what is new."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Q

from identity import masking
from identity.actors import Actor
from identity.models import Soul
from memory.forgetting import marks, tombstones
from memory.memories import memories
from memory.models import Memory, Session
from transfer.history.conversations import SOURCE_NAMES, Conversation, Message, Record


def make_key(item: Conversation | Record) -> str:
    """Return the key that hooks give the same conversation, so that it is never stored twice."""
    return " ".join(f"{item.source}:{item.id}".split())


def find_session(soul: Soul, conversation: Conversation) -> Session:
    """Return the conversation's session, which is unsaved if the soul has none."""
    key = make_key(conversation)
    # The exclusion lets SQLite use the partial index on the key.
    return soul.sessions.filter(key=key).exclude(key="").first() or Session(
        owner_id=soul.owner_id,
        soul=soul,
        key=key,
        tool=conversation.source,
        imported=True,
        created_at=conversation.started_at,
        active_at=conversation.started_at,
    )


@dataclass(frozen=True)
class NewMessages:
    messages: list[Message]
    has_erased: bool = False
    """Whether others were left out because the owner erased them."""


def find_new_messages(session: Session, conversation: Conversation) -> NewMessages:
    new = drop_known(session, conversation.messages)
    if not new.messages or not session.pk or session.imported:
        return new
    return replace(new, messages=_drop_captured(session, conversation, new.messages))


def drop_known(session: Session, messages: Sequence[Message]) -> NewMessages:
    """Drop the messages whose keys the session has, or had until they were erased."""
    if session.pk:
        if not _can_add_to(session):
            return NewMessages([])
        stored = session.messages.order_by().exclude(key="")
        # A long conversation is stored in many batches, and each must look only at its own keys.
        if len(messages) <= memories.MAX_BATCH_SIZE:
            stored = stored.filter(key__in=[message.id for message in messages])
        known = set(stored.values_list("key", flat=True))
        messages = [message for message in messages if message.id not in known]
    if not messages:
        return NewMessages([])
    erased = tombstones.find_erased_keys(session, {message.id: message.time for message in messages})
    return NewMessages([message for message in messages if message.id not in erased], bool(erased))


def _can_add_to(session: Session) -> bool:
    """Hooks may still be sending an open session. What they missed may repeat what is hidden or erased."""
    if session.imported:
        return True
    captured = session.messages.filter(history_import=None)
    is_withheld = (
        Q(text__contains=marks.ERASED) | Q(text__contains=marks.HIDDEN_START) | ~Q(session__hides="")
    )
    return bool(session.closed_at) and not captured.filter(is_withheld).exists()


def _drop_captured(
    session: Session, conversation: Conversation, messages: Sequence[Message]
) -> list[Message]:
    """Drop the messages that hooks stored. They use keys of their own, so only the words can be compared."""
    keys = {message.id for message in conversation.messages}
    rows = session.messages.filter(history_import=None).values_list("key", "role", "text")
    captured = Counter((role, *text.split()) for key, role, text in rows if key not in keys)
    missed = []
    for message in messages:
        words = (message.role, *masking.mask_copy(session.soul, message.text).split())
        if captured[words]:
            captured[words] -= 1
        else:
            missed.append(message)
    return missed


class NewFacts:
    """Turns records into facts, except those that the soul has, or has erased or corrected."""

    def __init__(self, actor: Actor, soul: Soul) -> None:
        self.actor, self.soul = actor, soul
        self.reload_erased()

    def reload_erased(self) -> None:
        self._erased = tombstones.ErasedWords(self.soul.owner, as_facts=True)

    def convert(self, record: Record) -> memories.Fact | None:
        source = f"{SOURCE_NAMES[record.source]} {record.id}"
        date = record.updated_at or record.created_at
        # By id as well as by text, since a fact's text changes when it is hidden.
        if (source, date) in self._imported:
            return None
        text = self._erased.cut(masking.mask_copy(self.soul, record.text))
        fact = memories.Fact(text, date, source)
        if marks.is_all_marks(text) or memories.find_known(self.actor, self.soul, [fact])[0]:
            return None
        return fact

    @cached_property
    def _imported(self) -> set[tuple[str, datetime | None]]:
        facts = Memory.with_hidden.filter(soul=self.soul, kind=Memory.Kind.FACT, origin=Memory.Origin.IMPORT)
        return set(facts.values_list("source", "occurred_at"))
