"""As each message arrives, hide what the user keeps off the record, takes back or asks to forget.

Everything here but `prepare_forgetting` and `prepare_replies` runs under the session's lock.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from django.db.models import Subquery

from identity.actors import Actor
from identity.models import Soul
from memory.forgetting import hiding, sources, text_fields
from memory.forgetting.forget_requests import Screening
from memory.forgetting.hiding import Reason
from memory.forgetting.similar_sentences import CachedStatements, Similarity, Statements
from memory.forgetting.text_fields import FACTS, MESSAGES, SESSIONS, Place
from memory.models import Hiding, Message, Session
from textlib import sentences

Hides = Session.Hides


class MessageChecker:
    """Tells which messages need `apply`. It caches the hidden text, so make a new one after each `apply`."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def may_hide(self, role: str, text: str, asked: Screening, prepared: Statements | None = None) -> bool:
        if self.session.hides:
            return True
        if role == Message.Role.USER:
            return asked != Screening(asked.text)
        return bool(
            self.session.last_hiding_id
            and _reuse_if_current(prepared, self._hidden).find(text, Similarity.LOOSE)
        )

    @cached_property
    def _hidden(self) -> Statements:
        return hiding.read_statements(self.session)


def prepare_forgetting(soul: Soul, asked: Screening) -> Statements | None:
    """Compare the soul's texts with a request before the lock, so only newer ones are compared under it."""
    if not asked.to_forget:
        return None
    statements = CachedStatements(asked.to_forget, soul.owner.username)
    hiding.find_similar(soul, statements)
    return statements


def prepare_replies(session: Session, replies: Iterable[str]) -> Statements | None:
    """Compare `replies` with what the session has hidden, so that this is not done under the lock."""
    if session.hides or not session.last_hiding_id:
        return None
    statements = CachedStatements(hiding.read_statements(session).texts, session.soul.owner.username)
    for reply in replies:
        statements.find(reply)
    return statements


def _reuse_if_current(prepared: Statements | None, current: Statements) -> Statements:
    """Return `prepared`, unless text has been hidden or restored since it was made."""
    return prepared if prepared and prepared.texts == current.texts else current


def apply(
    actor: Actor, session: Session, message: Message, asked: Screening, prepared: Statements | None = None
) -> None:
    """Hide what a stored message asks to hide, or repeats of hidden text. `message.text` is updated."""
    # A request in a message never acts as the owner, even in their chat, so pinned memories stay.
    actor = replace(actor, job="a request to forget")
    if message.role == Message.Role.USER:
        _apply_request(actor, session, message, asked, prepared)
    elif session.hides:
        _hide(actor, session, [text_fields.select_whole_field(MESSAGES, message)])
    elif session.last_hiding_id:
        statements = _reuse_if_current(prepared, hiding.read_statements(session))
        likeness = _get_min_reply_likeness(session, message)
        _hide(actor, session, list(text_fields.find_in(MESSAGES, message, statements, likeness)))


def _get_min_reply_likeness(session: Session, message: Message) -> Similarity:
    """Return how similar a reply must be to be hidden.

    The direct reply to a request may name its subject in one word, so a loose match is enough there.
    """
    heard = session.messages.filter(role=Message.Role.USER, pk__lt=message.pk)
    hidden_at = Hiding.objects.filter(pk=session.last_hiding_id or 0).values("created_at")
    return Similarity.CLOSE if heard.filter(created_at__gt=Subquery(hidden_at)).exists() else Similarity.LOOSE


def apply_to_notes(actor: Actor, session: Session) -> None:
    """Hide the sentences of a saved summary or handoff that repeat hidden text."""
    if session.hides == Hides.ALL:
        _hide(
            actor,
            session,
            [text_fields.select_whole_field(SESSIONS, session, name) for name in SESSIONS.fields],
        )
    elif session.last_hiding_id:
        _hide(actor, session, list(text_fields.find_in(SESSIONS, session, hiding.read_statements(session))))


def _apply_request(
    actor: Actor, session: Session, message: Message, asked: Screening, to_forget: Statements | None
) -> None:
    covered = session.hides in (Hides.NEXT, Hides.ALL)
    spans = [(0, len(message.text))] if covered or asked.withholds_the_session else asked.spans
    found = [Place(MESSAGES, message, "text", spans, is_subject=True)] if spans else []
    earlier = _find_earlier(session, message, asked)
    if earlier:
        found += [*earlier, *_find_agent_notes(session, message, earlier)]
    if asked.to_forget:
        statements = to_forget or Statements(asked.to_forget, session.soul.owner.username)
        alike = hiding.find_similar(session.soul, statements)
        if message.history_import_id:
            # An old request does not cover what the owner has said since.
            alike = [place for place in alike if _get_date(place) <= message.occurred_at]
        found += [*alike, *sources.find_in_replies(alike, statements)]

    before = session.hides
    if session.hides == Hides.ALL or asked.withholds_the_session:
        session.hides = Hides.ALL
    elif asked.withholds_the_next:
        session.hides = Hides.NEXT
    else:
        session.hides = Hides.REPLIES if covered or asked.withholds else ""
    if session.hides != before:
        session.save(update_fields=["hides"])
    if covered:
        reason = None
    elif asked.to_forget:
        reason = Reason.REQUESTED
    else:
        reason = Reason.OFF_THE_RECORD if session.hides else Reason.TAKEN_BACK
    _hide(actor, session, found, reason)


def _get_date(place: Place) -> datetime:
    date: datetime = getattr(place.row, "occurred_at", None) or place.row.created_at
    return date


def _find_earlier(session: Session, message: Message, asked: Screening) -> list[Place]:
    """Find the text in earlier messages that a request covers."""
    if not (asked.withholds_the_session or asked.withholds_the_last or asked.retracts_the_last):
        return []
    earlier = session.messages.filter(pk__lt=message.pk)
    last = earlier.filter(role=Message.Role.USER).last()
    if asked.withholds_the_session or asked.withholds_the_last:
        if not asked.withholds_the_session:
            earlier = earlier.filter(pk__gte=last.pk if last else 0)
        return [
            text_fields.select_whole_field(MESSAGES, each, is_subject=each.role == Message.Role.USER)
            for each in earlier
        ]
    said = sentences.locate_prose(last.text) if last else []
    if not last or not said:
        return []
    found = [Place(MESSAGES, last, "text", [(said[-1][0], len(last.text))], is_subject=True)]
    return [*found, *sources.find_in_replies(found, Statements(sources.list_subjects(found)))]


def _find_agent_notes(session: Session, message: Message, earlier: list[Place]) -> list[Place]:
    """Find the facts and session notes that the agent made from `earlier` before the user withdrew it."""
    statements = Statements(sources.list_subjects(earlier), session.soul.owner.username)
    since = min(place.row.created_at for place in earlier)
    facts = FACTS.rows(session.soul).filter(created_at__range=(since, message.created_at))
    noted = [place for fact in facts for place in text_fields.find_in(FACTS, fact, statements)]
    if session.summary_by != Session.Author.EXTRACT:
        noted += text_fields.find_in(SESSIONS, session, statements)
    return noted


def _hide(actor: Actor, session: Session, found: list[Place], reason: Hiding.Reason | None = None) -> None:
    """Hide `found` in a new hiding, or in the session's last one if no `reason` is given."""
    if not found:
        return
    last = None if reason else Hiding.objects.filter(pk=session.last_hiding_id or 0).first()
    into = last or hiding.create_hiding(session.soul, reason or Reason.OFF_THE_RECORD, session)
    hiding.hide(actor, into, found)
    if into.pk:
        Session.objects.filter(pk=session.pk).update(last_hiding=into)
    session.refresh_from_db(fields=["last_hiding", "summary_by", "summary_at", *SESSIONS.fields])
