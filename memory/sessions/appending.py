"""Adding messages to a session. Text is worked on first, so that the write lock covers only the rows."""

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
from memory.models import Memory, Message, Session
from memory.sessions import passage_splitting, passages
from textlib import pacing

MESSAGE_BYTES = limits.MIB
PACED_CHARS = 20_000

Added = tuple[Message, list[Memory]]
"""A message, with the facts that it asked to have remembered."""


@dataclass(frozen=True)
class Said:
    """A message that is checked, masked, read and split, and not yet stored."""

    role: str
    text: str
    screening: forget_requests.Screening
    to_remember: list[str] | None
    """None if it points at the message before."""
    draft: passages.Draft
    compared: Statements | None = None
    """What a user asks to have forgotten, or what a reply may not repeat, with the matches found so far."""
    key: str = ""
    occurred_at: datetime | None = None
    checked_against: tombstones.ErasedWords | None = None


def checked_text(text: str) -> str:
    return limits.validate_text(text, "A message", MESSAGE_BYTES)


def read_message(soul: Soul, role: str, text: str) -> Said:
    """Call it before the lock is taken."""
    with pacing.paced(len(text) > PACED_CHARS and not connection.in_atomic_block):
        return _read_message(soul, role, text)


def _read_message(soul: Soul, role: str, text: str) -> Said:
    if role not in Message.Role.values:
        raise Invalid("A message's role is user, assistant, system or tool.")
    text = masking.mask(soul, checked_text(text))
    draft = passages.make_draft(role, text)
    if role != Message.Role.USER:
        return Said(role, text, forget_requests.Screening(text), [], draft)
    screening = forget_requests.screen(text)
    reading = remember_requests.read(screening.text, with_rest=False)
    to_remember = None if reading.points_back else requested_facts.split_requests(reading.asked)
    return Said(role, text, screening, to_remember, draft, off_the_record.prepare_forgetting(soul, screening))


def prepare(session: Session, messages: Sequence[Said]) -> list[Said]:
    """Do before the lock what `append_all` would otherwise do under it."""
    messages = _cut_erased(session, messages)
    replies = (said.text for said in messages if said.role != Message.Role.USER)
    hidden = off_the_record.prepare_replies(session, replies)
    prepared, previous = [], None
    for said in messages:
        compared = said.compared if said.role == Message.Role.USER else hidden
        prepared.append(replace(said, draft=said.draft.place_after(previous), compared=compared))
        if said.role in Message.SPEAKERS:
            previous = passage_splitting.Said(said.role, said.text)
    return prepared


def _cut_erased(session: Session, messages: Sequence[Said]) -> list[Said]:
    """A conversation from before an erasure may arrive after it. In a later one, the words are said anew."""
    began = [min(session.created_at, said.occurred_at or session.created_at) for said in messages]
    erased = tombstones.ErasedWords(session.soul.owner, min(began, default=session.created_at))
    resent = tombstones.find_erased_messages(session, [(said.key, said.text) for said in messages])
    checks = {said.checked_against for said in messages}
    current = {check for check in checks if check and check.includes(erased)}
    results = []
    for place, said in enumerate(messages):
        if place in resent:
            text = marks.ERASED
        else:
            text = said.text if said.checked_against in current else erased.cut(said.text, began[place])
        if text != said.text:
            read = read_message(session.soul, said.role, text)
            said = replace(read, key=said.key, occurred_at=said.occurred_at)
        results.append(said if said.checked_against else replace(said, checked_against=erased))
    return results


def append_all(actor: Actor, session: Session, messages: Sequence[Said]) -> list[Added]:
    """Runs under the session's lock. Messages that hide nothing are written together."""
    tokens.record_sent(actor, "a message")
    first_batch, watch = requested_facts.FirstBatch(actor, session), off_the_record.Watch(session)
    added: list[Added] = []
    plain: list[Said] = []
    for said in _cut_erased(session, messages):
        if not watch.may_hide(said.role, said.text, said.screening, said.compared):
            plain.append(said)
            continue
        added += _store_requests(first_batch, _insert(session, plain), plain)
        [message] = _insert(session, [said])
        off_the_record.apply(actor, session, message, said.screening, said.compared)
        added += _store_requests(first_batch, [message], [said])
        plain, watch = [], off_the_record.Watch(session)
    return added + _store_requests(first_batch, _insert(session, plain), plain)


def _insert(session: Session, messages: Sequence[Said]) -> list[Message]:
    names = "role", "text", "key", "occurred_at"
    rows = [(said.role, said.text, said.key, said.occurred_at or session.active_at) for said in messages]
    template = Message(owner_id=session.owner_id, session=session)
    columns = [field.attname for field in Message._meta.concrete_fields]
    stored = []
    for pk, row in zip(bulk_writes.insert(template, names, rows), rows, strict=True):
        fields = vars(template) | dict(zip(names, row, strict=True), id=pk)
        stored.append(Message.from_db(session._state.db, columns, [fields[name] for name in columns]))
        stored[-1].session = session
    passages.create(session, [(message, said.draft) for message, said in zip(stored, messages, strict=True)])
    return stored


def _store_requests(
    batch: requested_facts.FirstBatch, stored: list[Message], given: list[Said]
) -> list[Added]:
    asking = [
        (message, [] if said.to_remember == [] or marks.is_all_marks(message.text) else said.to_remember)
        for message, said in zip(stored, given, strict=True)
    ]
    return list(zip(stored, batch.store(asking), strict=True))
