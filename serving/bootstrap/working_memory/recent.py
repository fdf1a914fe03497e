"""The parts of working memory with the last handoff, recent summaries and due reminders."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length
from django.utils.timezone import localdate

from identity.actors import Actor
from identity.models import Soul
from memory import reminders
from memory.models import Message, Reminder, Session
from memory.sessions import projects, sessions
from serving.bootstrap import sections
from serving.bootstrap.working_memory.fitting import NOTE_CHARS, fit_list, fit_note
from serving.interfaces import Interface
from textlib import sentences
from textlib.length import count_utf16_units

HANDOFF_CHARS = 4500
REMINDER_CHARS = 1600
SUMMARY_CHARS = 2500

WHOLE_SUMMARIES = 3
SUMMARIES_SHOWN = 10
REMINDERS_SHOWN = 20
# Below these limits, a session or a summary counts as trivial, and is the first to be left out.
MIN_MESSAGE_CHARS = 24
MIN_MESSAGES = 3
MIN_SUMMARY_CHARS = 40

AUTHORS = {
    Session.Author.AGENT.value: "your own summary",
    Session.Author.MODEL.value: "a language model's summary",
    Session.Author.EXTRACT.value: "an extract, since nobody wrote a summary",
}


def format_handoff(actor: Actor, soul: Soul, project: str, interface: Interface, room: int) -> str:
    left = sessions.list_sessions(actor, soul).filter(handoff_at__isnull=False).order_by("-handoff_at", "-pk")
    session = projects.find_last_handoff(left, project) if project else left.first()
    if not session or not session.handoff_at:
        return ""
    about = _format_session_label(session, session.handoff_at, soul.owner.zone)
    label = f"## Last handoff\n\n{about}, in your own words:\n"
    elsewhere = ""
    other = None if project else left.exclude(project__in=["", session.project]).first()
    if other:
        elsewhere = (
            f"\nOther projects have handoffs too, most lately {name_project(other.project)}. "
            f"{interface.name_list('sessions')} lists them.\n"
        )
    room = min(room, HANDOFF_CHARS) - count_utf16_units(label + elsewhere)
    return label + _fit_session_note(session.handoff, room, session, interface) + elsewhere


def format_summaries(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    rows = sessions.list_sessions(actor, soul).filter(summary_at__isnull=False, imported=False)
    rows = rows.order_by("-summary_at", "-pk")
    recent, best = _choose_sessions(rows.defer("handoff"))
    # Half of what is left each time, so that one long summary cannot crowd out all the others.
    entries, left = [], room
    for place, session in enumerate(recent):
        about = _format_session_label(session, session.summary_at or session.active_at, soul.owner.zone)
        label = f"\n{about}, {AUTHORS[session.summary_by]}"
        share = min(left // 2, SUMMARY_CHARS) - count_utf16_units(label)
        wanted_whole = place < WHOLE_SUMMARIES or session == best
        if session.summary == session.precis or (wanted_whole and share > NOTE_CHARS):
            entries.append(
                f"{label}:\n{_fit_session_note(session.summary, max(share, NOTE_CHARS), session, interface)}"
            )
        else:
            entries.append(f"{label}, shortened to one line:\n{sections.quote_lines(session.precis)}\n")
        left -= count_utf16_units(entries[-1])
    source = interface.name_list("sessions")
    more = f"\nNot shown: {{:,}} earlier or brief. {source} lists every summary whole.\n"
    return fit_list("## Recent sessions\n", entries, rows, more, room)


def _choose_sessions(rows: QuerySet[Session]) -> tuple[list[Session], Session | None]:
    """Return the sessions to show, with trivial ones last, and the latest that has a real summary."""
    user_messages = Message.objects.filter(session=OuterRef("pk"), role=Message.Role.USER)
    long = user_messages.alias(chars=Length("text")).filter(chars__gte=MIN_MESSAGE_CHARS)
    substantial = Q(Exists(long)) | Q(Exists(user_messages[MIN_MESSAGES - 1 :]))
    written = rows.exclude(summary_by=Session.Author.EXTRACT).alias(chars=Length("summary"))
    real = list(
        written.filter(substantial | ~Exists(user_messages), chars__gte=MIN_SUMMARY_CHARS)[:WHOLE_SUMMARIES]
    )
    spoken = rows.filter(substantial)[:1]
    notable = rows.filter(substantial | Q(summary_by=Session.Author.AGENT))[:SUMMARIES_SHOWN]
    chosen = list(dict.fromkeys([*real, *spoken, *notable]))[:SUMMARIES_SHOWN]
    chosen.sort(key=lambda session: (session.summary_at, session.pk), reverse=True)
    brief = [session for session in rows[:SUMMARIES_SHOWN] if session not in chosen]
    return [*chosen, *brief][:SUMMARIES_SHOWN], real[0] if real else None


def format_due_reminders(actor: Actor, soul: Soul, interface: Interface) -> str:
    due = reminders.list_due(actor, soul)
    # The latest first, so that a pile of forgotten ones cannot hide today's.
    entries = [_format_reminder(reminder, soul.owner.zone) for reminder in due.reverse()[:REMINDERS_SHOWN]]
    more = f"\nNot shown: {{:,}} more. {interface.name_list('reminders', 'due')} lists them all.\n"
    return fit_list("## Reminders due\n", entries, due, more, REMINDER_CHARS)


def _format_reminder(reminder: Reminder, zone: ZoneInfo) -> str:
    whose = "the owner's" if reminder.by_owner else "your own"
    label = f"Reminder {reminder.pk}, {whose}, due {localdate(reminder.due_at, zone)}"
    return f"\n{label}:\n{sections.quote_lines(reminder.text)}\n"


def _fit_session_note(note: str, room: int, session: Session, interface: Interface) -> str:
    return fit_note(note, room, interface.name_record("sessions", session.pk))


def _format_session_label(session: Session, moment: datetime, zone: ZoneInfo) -> str:
    project = f", project {name_project(session.project)}" if session.project else ""
    return f"Session {session.pk}, {localdate(moment, zone)}{project}"


def name_project(project: str) -> str:
    return json.dumps(sentences.shorten(project, 120), ensure_ascii=False).replace("<", r"\u003c")
