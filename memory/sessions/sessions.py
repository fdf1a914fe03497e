"""Sessions: opening one, adding to it, and closing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from identity import jobs, limits, masking, scope
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Invalid, NotFound, Refusal
from identity.models import Soul
from identity.souls import goals
from identity.transactions import begin_deferred, invalidate_bootstraps, lock_owner
from memory.extraction import agent_facts, facts, requested_facts
from memory.forgetting import hiding, off_the_record, tombstones
from memory.memories import activity_days
from memory.models import Memory, Message, Session
from memory.sessions import appending, passage_backfill, summaries
from memory.sessions.appending import PreparedMessage

MESSAGE_BYTES = appending.MESSAGE_BYTES
SHORT_CHARS = 4000
MAX_GOAL_UPDATES = 100
SESSIONS_PER_SWEEP = 500
SAME_MOMENT = timedelta(minutes=1)
"""How far apart a tool's log and its hook may date one message."""
ADD_PASSAGES_TASK = "memory.tasks.sessions.add_passages"
READ_TASK = "memory.tasks.sessions.read"


@dataclass(frozen=True)
class GoalUpdate:
    """A change to a goal. Without an id, the goal is found by its title, and added if there is none."""

    id: int | None = None
    title: str | None = None
    next_step: str | None = None
    status: str | None = None


@dataclass(frozen=True)
class RefusedParts:
    """The goal updates and facts of a close that were refused, each by its position in its list."""

    goals: dict[int, Refusal]
    facts: dict[int, Refusal]


def list_sessions(actor: Actor, soul: Soul) -> QuerySet[Session]:
    """List the sessions by when they began. An imported one has its own date, and a new id."""
    actor.require_reader(soul)
    return soul.sessions.order_by("-created_at", "-pk")


def get(actor: Actor, soul: Soul, session_id: int) -> Session:
    return _get_from(list_sessions(actor, soul), session_id)


def _get_from(rows: QuerySet[Session], session_id: int) -> Session:
    if session := rows.filter(pk=session_id).first():
        return session
    raise NotFound(f"There is no session {session_id}. Open one, or list the sessions to see their ids.")


@contextmanager
def locked(actor: Actor, soul: Soul, session_id: int) -> Iterator[Session]:
    """Lock a session in a transaction. Messages are added under this lock, so their ids are in order."""
    actor.require_writer(soul)
    begin_deferred()
    with transaction.atomic():
        # Lock the owner too, since hiding text changes other sessions.
        lock_owner(soul)
        yield _get_from(soul.sessions.select_for_update(no_key=True), session_id)


def clean_project(soul: Soul, project: str) -> str:
    """Validate and mask a project's name, so that it matches the stored form in a lookup."""
    return masking.mask_copy(
        soul, limits.validate_line(project, "A project", Session.NAME_CHARS, required=False)
    )


def validate_text(text: str) -> str:
    return appending.validate_text(text)


def validate_key(key: str) -> str:
    return limits.validate_line(key, "A key", Session.NAME_CHARS, required=False)


def start(actor: Actor, soul: Soul, key: str = "", project: str = "") -> tuple[Session, bool]:
    """Return the session of `key`, open or closed, or else a new one; and whether it is new."""
    actor.require_writer(soul)
    project = masking.mask_line(soul, project, "A project", Session.NAME_CHARS, required=False)
    key = validate_key(key)
    tool = actor.token.tool if actor.token else ""
    fields = {"owner_id": soul.owner_id, "project": project, "tool": tool}
    _record_activity(actor)
    if key:
        return soul.sessions.get_or_create(key=key, defaults=fields)
    return soul.sessions.create(**fields), True


def add_message(
    actor: Actor,
    soul: Soul,
    session_id: int,
    role: str,
    text: str,
    *,
    occurred_at: datetime | None = None,
    key: str = "",
) -> tuple[Message, list[Memory]]:
    """Store a message with the facts that it asks to have remembered. A closed session opens again."""
    actor.require_writer(soul)
    said = replace(appending.read_message(soul, role, text), key=validate_key(key), occurred_at=occurred_at)
    [said] = prepare(actor, soul, session_id, [said])
    with locked(actor, soul, session_id) as session:
        known = session.messages.filter(key=said.key).first() if said.key else None
        known = known or _find_imported(session, said)
        return (known, []) if known else append(actor, session, [said])[0]


def _find_imported(session: Session, said: PreparedMessage) -> Message | None:
    """Find a message that an import took from a tool's log while it waited in the hooks' queue."""
    if not said.occurred_at:
        return None
    around = said.occurred_at - SAME_MOMENT, said.occurred_at + SAME_MOMENT
    near = list(
        session.messages.filter(role=said.role, occurred_at__range=around).exclude(history_import=None)
    )
    hiding.reveal(near)
    return next((message for message in near if message.text.split() == said.text.split()), None)


def prepare(
    actor: Actor, soul: Soul, session_id: int, messages: list[PreparedMessage]
) -> list[PreparedMessage]:
    """Do the slow work of `append` before `locked`.

    For one short message the queries cost more than they save.
    """
    if len(messages) == 1 and len(messages[0].text) <= SHORT_CHARS:
        return messages
    return appending.prepare(get(actor, soul, session_id), messages)


def append(actor: Actor, session: Session, messages: Sequence[PreparedMessage]) -> list[appending.Added]:
    """Add prepared messages to a session. Call inside `locked`."""
    if not messages:
        return []
    mark_active(actor, session)
    passage_backfill.add_passages(actor, session)
    return appending.append_all(actor, session, messages)


def mark_active(actor: Actor, session: Session) -> None:
    """Mark a session as open, and active now. Call inside `locked`."""
    _record_activity(actor)
    session.active_at, session.closed_at, session.imported = timezone.now(), None, False
    session.save(update_fields=["active_at", "closed_at", "imported"])


def save_notes(
    actor: Actor, soul: Soul, session_id: int, *, summary: str = "", precis: str = "", handoff: str = ""
) -> Session:
    """Save the agent's summary or handoff, before or after a close. A blank value changes nothing."""
    notes = _validate_notes(actor, soul, summary, precis, handoff)
    with locked(actor, soul, session_id) as session:
        if _set_notes(actor, session, *notes):
            session.save()
            off_the_record.apply_to_notes(actor, session)
            invalidate_bootstraps(soul)
    return session


def close(
    actor: Actor,
    soul: Soul,
    session_id: int,
    *,
    summary: str = "",
    precis: str = "",
    handoff: str = "",
    goal_updates: Sequence[GoalUpdate | Refusal] = (),
    offered_facts: Sequence[facts.Offered | Refusal] = (),
) -> tuple[Session, RefusedParts]:
    """Close a session, and return it with the goal updates and the facts that were refused.

    A refused item undoes nothing else, since an agent that is exiting may never send its handoff again. For
    the same reason, a caller that cannot parse an item passes a `Refusal` in the item's place.
    """
    notes = _validate_notes(actor, soul, summary, precis, handoff)
    offer = agent_facts.OfferedFactBatch(actor, soul, session_id, offered_facts)
    with locked(actor, soul, session_id) as session:
        passage_backfill.add_passages(actor, session)
        notes_changed = _set_notes(actor, session, *notes)
        refused_goals = dict(_update_goals(actor, soul, goal_updates))
        if not session.closed_at:
            notes_changed |= _mark_closed(session)
        session.save()
        if notes_changed:
            off_the_record.apply_to_notes(actor, session)
            invalidate_bootstraps(soul)
        refused_facts = offer.store(session)
    return session, RefusedParts(refused_goals, refused_facts)


def _set_notes(actor: Actor, session: Session, summary: str, precis: str, handoff: str) -> bool:
    """Set the summary and handoff, without saving. Return whether either changed.

    Resending a note keeps its timestamp, so it cannot replace a newer session's note.
    """
    erased = tombstones.ErasedWords(session.soul.owner, session.created_at)
    summary, precis, handoff = map(erased.cut, (summary, precis, handoff))
    now, changed = timezone.now(), False
    if summary or precis:
        own = session.summary if session.summary_by == Session.Author.AGENT else ""
        summary = summary or own or precis
        precis = precis or (session.precis if summary == own else "")
        changed = summaries.set_summary(
            session, summaries.Summary(summary, Session.Author.AGENT, precis), now
        )
    if handoff and handoff != session.handoff:
        session.handoff, session.handoff_at, changed = handoff, now, True
    if changed:
        session.active_at, session.imported = now, False
        tokens.record_sent(actor, "a handoff" if handoff else "a summary")
    return changed


def _validate_notes(
    actor: Actor, soul: Soul, summary: str, precis: str, handoff: str
) -> tuple[str, str, str]:
    actor.require_writer(soul)
    summary, handoff = _validate_note(soul, summary, "A summary"), _validate_note(soul, handoff, "A handoff")
    precis = masking.mask(
        soul, limits.validate_line(precis, "A precis", Session.PRECIS_CHARS, required=False)
    )
    return summary, precis, handoff


def _validate_note(soul: Soul, text: str, what: str) -> str:
    limits.validate_text(text, what, limits.MAX_NOTE_BYTES, required=False)
    return masking.mask(soul, text) if text.strip() else ""


def _mark_closed(session: Session) -> bool:
    """Close the session, without saving, and queue extraction. Return whether the summary changed.

    An extract serves as the summary at once, and an LLM may replace it later.
    """
    session.closed_at, session.closings = timezone.now(), session.closings + 1
    session.closed_through = session.messages.values_list("pk", flat=True).last() or 0
    if session.closed_through <= session.read_through:
        return False
    session.reading_due_at = session.reading_due_at or session.closed_at
    jobs.enqueue(READ_TASK, session.owner_id, session.pk)
    if session.summary_by in ("", Session.Author.EXTRACT):
        extract = summaries.build_extract(session)
        if extract:
            return summaries.set_summary(session, extract, session.active_at)
    return False


def _update_goals(
    actor: Actor, soul: Soul, updates: Sequence[GoalUpdate | Refusal]
) -> Iterator[tuple[int, Refusal]]:
    for position, update in enumerate(updates[:MAX_GOAL_UPDATES]):
        try:
            if isinstance(update, Refusal):
                raise update
            goals.update_or_add(actor, soul, update.id, update.title, update.next_step, update.status)
        except Refusal as refusal:
            yield position, refusal
    if len(updates) > MAX_GOAL_UPDATES:
        yield (
            MAX_GOAL_UPDATES,
            Invalid(f"A close takes {MAX_GOAL_UPDATES} goal updates. Send the rest in another."),
        )


def add_passages(session: Session) -> None:
    """Add a session's passages if its messages were stored without them."""
    if session.needs_passages:
        actor = Actor(session.owner, job="the sweep")
        prepared = passage_backfill.prepare(session)
        with locked(actor, session.soul, session.pk) as fresh, jobs.deduplicated():
            passage_backfill.add_passages(actor, fresh, prepared)


def add_missing_passages(soul: Soul) -> None:
    for session in soul.sessions.filter(needs_passages=True).order_by("pk"):
        add_passages(session)


def _record_activity(actor: Actor) -> None:
    if not actor.job:
        activity_days.mark_today(actor.user)


def sweep() -> None:
    """Close idle sessions, and queue any unfinished extraction, passages and remember requests."""
    now = timezone.now()
    with scope.all_owners():
        live = Session.objects.filter(soul__archived_at=None)
        for owner_id, pk in live.filter(reading_due_at__lte=now).values_list("owner_id", "pk"):
            jobs.enqueue(READ_TASK, owner_id, pk)
        unsplit = live.filter(needs_passages=True).order_by("-pk")[:SESSIONS_PER_SWEEP]
        for owner_id, pk in unsplit.values_list("owner_id", "pk"):
            jobs.enqueue(ADD_PASSAGES_TASK, owner_id, pk)
        asking = Message.objects.filter(requests_stored__isnull=False, session__soul__archived_at=None)
        for owner_id, pk in asking.order_by().values_list("owner_id", "session_id").distinct():
            jobs.enqueue(requested_facts.STORE_REQUESTS_TASK, owner_id, pk)
        quiet = {
            "closed_at": None,
            "active_at__lte": now - timedelta(minutes=settings.SOULKEEP_QUIET_MINUTES),
        }
        found = list(live.filter(**quiet).values_list("owner_id", "soul_id", "pk"))
    for owner_id, soul_id, pk in found:
        with jobs.log_failure("session", pk), scope.owner(owner_id), suppress(NotFound, Soul.DoesNotExist):
            soul = Soul.objects.select_related("owner").get(pk=soul_id)
            actor = Actor(soul.owner, job="the sweep")
            with locked(actor, soul, pk):
                # Check again under the lock, since a message may have arrived.
                if Session.objects.filter(pk=pk, **quiet).exists():
                    close(actor, soul, pk)
