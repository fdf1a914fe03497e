"""Add messages to a session. Text is processed first, so that the write lock covers only the inserts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import connection

from identity import limits, masking
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from memory import bulk_writes
from memory.extraction import remember_requests, requested_facts
from memory.forgetting import forget_requests, marks, off_the_record, tombstones
from memory.forgetting.similar_sentences import Statements
from memory.models import HistoryImport, Memory, Message, Session
from memory.sessions import passage_splitting, passages
from textlib import pacing

MESSAGE_BYTES = limits.MIB
PACE_ABOVE_CHARS = 20_000

Added = tuple[Message, list[Memory]]
"""A message, with the facts that it asked to have remembered."""


@dataclass(frozen=True)
class PreparedMessage:
    """A message that is validated, masked, scanned for requests and split, but not yet stored."""

    role: str
    text: str
    screening: forget_requests.Screening
    to_remember: list[str] | None
    """The facts that the message asks to have remembered. None if it refers to the previous message."""
    draft: passages.PassageDraft
    compared: Statements | None = None
    """What a user asks to forget, or what a reply must not repeat, with the matches found so far."""
    key: str = ""
    occurred_at: datetime | None = None
    checked_against: tombstones.ErasedWords | None = None


def validate_text(text: str) -> str:
    return limits.validate_text(text, "A message", MESSAGE_BYTES)


def read_message(soul: Soul, role: str, text: str) -> PreparedMessage:
    """Validate, mask, scan and split a message. Call this before taking the lock."""
    with pacing.paced(len(text) > PACE_ABOVE_CHARS and not connection.in_atomic_block):
        return _read_message(soul, role, text)


def _read_message(soul: Soul, role: str, text: str) -> PreparedMessage:
    if role not in Message.Role.values:
        raise Invalid("A message's role is user, assistant, system or tool.")
    text = masking.mask(soul, validate_text(text))
    draft = passages.make_draft(role, text)
    if role != Message.Role.USER:
        return PreparedMessage(role, text, forget_requests.Screening(text), [], draft)
    screening = forget_requests.screen(text)
    reading = remember_requests.parse(screening.text, with_rest=False)
    to_remember = None if reading.points_back else requested_facts.split_requests(reading.asked)
    return PreparedMessage(
        role, text, screening, to_remember, draft, off_the_record.prepare_forgetting(soul, screening)
    )


def prepare(session: Session, messages: Sequence[PreparedMessage]) -> list[PreparedMessage]:
    """Do the slow work of `append_all` in advance, before the lock is taken."""
    messages = _cut_erased(session, messages)
    replies = (said.text for said in messages if said.role != Message.Role.USER)
    hidden = off_the_record.prepare_replies(session, replies)
    prepared, previous = [], None
    for said in messages:
        compared = said.compared if said.role == Message.Role.USER else hidden
        prepared.append(replace(said, draft=said.draft.place_after(previous), compared=compared))
        if said.role in Message.SPEAKERS:
            previous = passage_splitting.Utterance(said.role, said.text)
    return prepared


def _cut_erased(session: Session, messages: Sequence[PreparedMessage]) -> list[PreparedMessage]:
    """Remove erased words from messages whose conversation began before the erasure.

    Such messages may arrive after the erasure. In a later conversation the words are a new statement, and
    stay.
    """
    start_times = [min(session.created_at, said.occurred_at or session.created_at) for said in messages]
    erased = tombstones.ErasedWords(session.soul.owner, min(start_times, default=session.created_at))
    resent = tombstones.find_erased_messages(session, [(said.key, said.text) for said in messages])
    checks = {said.checked_against for said in messages}
    current = {check for check in checks if check and check.includes(erased)}
    results = []
    for position, said in enumerate(messages):
        if position in resent:
            text = marks.ERASED
        elif said.checked_against in current:
            text = said.text
        else:
            text = erased.cut(said.text, start_times[position])
        if text != said.text:
            read = read_message(session.soul, said.role, text)
            said = replace(read, key=said.key, occurred_at=said.occurred_at)
        results.append(said if said.checked_against else replace(said, checked_against=erased))
    return results


def append_all(
    actor: Actor,
    session: Session,
    messages: Sequence[PreparedMessage],
    history_import: HistoryImport | None = None,
) -> list[Added]:
    """Store messages, under the session's lock.

    Consecutive messages that hide nothing are inserted together.
    """
    tokens.record_sent(actor, "a message")
    first_batch = requested_facts.FirstBatch(actor, session)
    watch = off_the_record.MessageChecker(session)
    added: list[Added] = []
    plain: list[PreparedMessage] = []
    for said in _cut_erased(session, messages):
        if not watch.may_hide(said.role, said.text, said.screening, said.compared):
            plain.append(said)
            continue
        added += _store_requests(first_batch, _insert(session, plain, history_import), plain)
        [message] = _insert(session, [said], history_import)
        off_the_record.apply(actor, session, message, said.screening, said.compared)
        added += _store_requests(first_batch, [message], [said])
        plain, watch = [], off_the_record.MessageChecker(session)
    return added + _store_requests(first_batch, _insert(session, plain, history_import), plain)


def _insert(
    session: Session, messages: Sequence[PreparedMessage], history_import: HistoryImport | None
) -> list[Message]:
    names = "role", "text", "key", "occurred_at"
    rows = [(said.role, said.text, said.key, said.occurred_at or session.active_at) for said in messages]
    template = Message(owner_id=session.owner_id, session=session, history_import=history_import)
    columns = [field.attname for field in Message._meta.concrete_fields]
    stored = []
    for pk, row in zip(bulk_writes.insert(template, names, rows), rows, strict=True):
        fields = vars(template) | dict(zip(names, row, strict=True), id=pk)
        stored.append(Message.from_db(session._state.db, columns, [fields[name] for name in columns]))
        stored[-1].session = session
    passages.create(session, [(message, said.draft) for message, said in zip(stored, messages, strict=True)])
    return stored


def _store_requests(
    batch: requested_facts.FirstBatch, stored: list[Message], given: list[PreparedMessage]
) -> list[Added]:
    """Store the facts that the messages ask to have remembered."""
    requests = [
        (message, [] if said.to_remember == [] or marks.is_all_marks(message.text) else said.to_remember)
        for message, said in zip(stored, given, strict=True)
    ]
    return list(zip(stored, batch.store(requests), strict=True))
