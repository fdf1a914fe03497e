"""Add passages to a session that release 0.2.0 stored, without exposing off-the-record or erased text."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta

from identity.actors import Actor
from identity.models import AuditEntry
from identity.transactions import Verb
from memory.forgetting import forget_requests, hiding, off_the_record, sources
from memory.forgetting.similar_sentences import Statements, list_sentences, normalise
from memory.forgetting.text_fields import MESSAGES, Place
from memory.models import Hiding, Memory, Message, Session
from memory.sessions import passages
from textlib import sentences

MAX_EXTRACTION_DELAY = timedelta(minutes=10)
"""How long after its close a session's facts may have been stored."""


Prepared = Mapping[tuple[str, str], tuple[passages.PassageDraft, forget_requests.Screening]]
"""Each message's passages and forget requests, by the message's role and text."""


def prepare(session: Session) -> Prepared:
    """Split and scan the messages' text. Call this before taking the lock."""
    return {said: _read(*said) for said in session.messages.values_list("role", "text")}


def _read(role: str, text: str) -> tuple[passages.PassageDraft, forget_requests.Screening]:
    screening = forget_requests.screen(text) if role == Message.Role.USER else forget_requests.Screening(text)
    return passages.make_draft(role, text), screening


def add_passages(actor: Actor, session: Session, prepared: Prepared | None = None) -> None:
    """Create the passages, and hide what was off the record or may be erased.

    Call under the session's lock.
    """
    if not session.needs_passages:
        return
    session.needs_passages = False
    session.save(update_fields=["needs_passages"])

    def read(message: Message) -> tuple[passages.PassageDraft, forget_requests.Screening]:
        return (prepared or {}).get((message.role, message.text)) or _read(message.role, message.text)

    stored = list(session.messages.all())
    if Memory.with_hidden.filter(session=session, kind=Memory.Kind.PASSAGE).exists():
        for message in stored:
            passages.create_if_missing(message)
    else:
        passages.create(session, [(message, read(message)[0]) for message in stored])
    _link_facts_to_messages(session)
    watch, has_applied = off_the_record.MessageChecker(session), False
    for message in stored:
        if has_applied:
            # An earlier off-the-record or forget request may have changed this message.
            message.refresh_from_db(fields=["text"])
        screening = read(message)[1]
        if watch.may_hide(message.role, message.text, screening):
            off_the_record.apply(actor, session, message, screening)
            watch, has_applied = off_the_record.MessageChecker(session), True
    off_the_record.apply_to_notes(actor, session)
    suspects = list(_find_possibly_erased(session))
    if suspects:
        echoes = sources.find_in_replies(suspects, Statements(sources.list_subjects(suspects)))
        hiding.hide(
            actor, hiding.create_hiding(session.soul, Hiding.Reason.MAY_BE_ERASED), [*suspects, *echoes]
        )
    session.refresh_from_db()


def _link_facts_to_messages(session: Session) -> None:
    """Link each extracted fact to the message that it quotes, or else to the only message of its date."""
    user_messages = list(session.messages.filter(role=Message.Role.USER))
    for fact in session.memories.filter(kind=Memory.Kind.FACT, origin=Memory.Origin.EXTRACTION, message=None):
        quote = " ".join(list_sentences(fact.text))
        quoting = [message for message in user_messages if quote and quote in message.text]
        dated = [message for message in user_messages if message.occurred_at == fact.occurred_at]
        if quoting or len(dated) == 1:
            fact.message = (quoting or dated)[0]
            fact.quote = quote if quoting else fact.message.text
            fact.passage = passages.find_at(fact.message, fact.message.text.find(fact.quote))
            fact.save(update_fields=["message", "quote", "passage"])


def _find_possibly_erased(session: Session) -> Iterator[Place]:
    """Yield the sentences that an erased fact may have come from.

    Release 0.2.0 kept only the id of an erased memory. The facts with the nearest ids tell when it was
    stored.
    """
    entries = AuditEntry.objects.filter(
        soul=session.soul, verb=Verb.ERASED, created_at__gt=session.created_at
    )
    facts = (
        Memory.with_hidden.filter(kind=Memory.Kind.FACT).exclude(origin=Memory.Origin.IMPORT).order_by("pk")
    )
    kept = [normalise(quote) for quote in session.memories.exclude(quote="").values_list("quote", flat=True)]
    for entry in entries:
        erased = re.fullmatch(r"memory (\d+)", entry.subject)
        if not erased:
            continue
        before, after = facts.filter(pk__lt=erased[1]).last(), facts.filter(pk__gt=erased[1]).first()
        if before and _was_extracted_before(session, before):
            continue
        latest = min(entry.created_at, after.created_at) if after else entry.created_at
        user_messages = session.messages.filter(role=Message.Role.USER, created_at__lte=latest)
        # A session's facts were stored in the order of its messages.
        if before and before.session_id == session.pk and before.message_id:
            user_messages = user_messages.filter(pk__gte=before.message_id)
        if after and after.session_id == session.pk and after.message_id:
            user_messages = user_messages.filter(pk__lte=after.message_id)
        for message in user_messages:
            spans = [
                span
                for span in sentences.find_spans(message.text)
                if _may_be_a_fact(message.text[slice(*span)], kept)
            ]
            yield Place(MESSAGES, message, "text", spans, is_subject=True)


def _was_extracted_before(session: Session, fact: Memory) -> bool:
    """Return whether all of the session's facts were stored before `fact`.

    Release 0.2.0 extracted a session's facts when the session closed.
    """
    ended = session.closed_at or session.active_at
    if fact.session_id == session.pk or fact.created_at <= ended:
        return False
    closed_later = bool(fact.session and fact.session.closed_at and fact.session.closed_at > ended)
    own_facts = session.memories.filter(
        kind=Memory.Kind.FACT, origin=Memory.Origin.EXTRACTION, created_at__gt=ended
    )
    is_by_rules = session.extracted_by == Session.Extractor.RULES
    was_extracted = is_by_rules and (closed_later or own_facts.filter(pk__lt=fact.pk).exists())
    return was_extracted or ended + MAX_EXTRACTION_DELAY < fact.created_at


def _may_be_a_fact(sentence: str, kept: list[str]) -> bool:
    words = normalise(sentence)
    return not sentences.is_question(sentence) and not any(quote in words or words in quote for quote in kept)
