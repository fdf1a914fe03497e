"""The last handoff, recent summaries, and the reminders that are due."""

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
from serving.bootstrap.working_memory.fitting import NOTE_CHARS, excerpt, fitted
from serving.interfaces import Interface
from textlib import sentences
from textlib.length import utf16_units

HANDOFF_CHARS = 4500
REMINDER_CHARS = 1600
SUMMARY_CHARS = 2500

WHOLE_SUMMARIES = 3
SUMMARIES_SHOWN = 10
REMINDERS_SHOWN = 20
# Below these, a session or a summary is taken for little more than a greeting, and is the first left out.
TELLING_MESSAGE_CHARS = 24
TELLING_MESSAGES = 3
TELLING_SUMMARY_CHARS = 40

AUTHORS = {
    Session.Author.AGENT.value: "your own summary",
    Session.Author.MODEL.value: "a language model's summary",
    Session.Author.EXTRACT.value: "an extract, since nobody wrote a summary",
}


def handoff(actor: Actor, soul: Soul, project: str, interface: Interface, room: int) -> str:
    left = sessions.listing(actor, soul).filter(handoff_at__isnull=False).order_by("-handoff_at", "-pk")
    session = projects.last_handoff(left, project) if project else left.first()
    if not session or not session.handoff_at:
        return ""
    label = f"## Last handoff\n\n{_about(session, session.handoff_at, soul.owner.zone)}, in your own words:\n"
    elsewhere = ""
    if not project and (other := left.exclude(project__in=["", session.project]).first()):
        elsewhere = (
            f"\nOther projects have handoffs too, most lately {name_project(other.project)}. "
            f"{interface.name_list('sessions')} lists them.\n"
        )
    room = min(room, HANDOFF_CHARS) - utf16_units(label + elsewhere)
    return label + _excerpt(session.handoff, room, session, interface) + elsewhere


def summaries(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    rows = sessions.listing(actor, soul).filter(summary_at__isnull=False).order_by("-summary_at", "-pk")
    recent, best = _choose(rows.defer("handoff"))
    # Half of what is left each time, so that one long summary cannot crowd out all the others.
    entries, left = [], room
    for place, session in enumerate(recent):
        about = _about(session, session.summary_at or session.active_at, soul.owner.zone)
        label = f"\n{about}, {AUTHORS[session.summary_by]}"
        share = min(left // 2, SUMMARY_CHARS) - utf16_units(label)
        wanted_whole = place < WHOLE_SUMMARIES or session == best
        if session.summary == session.precis or (wanted_whole and share > NOTE_CHARS):
            entries.append(
                f"{label}:\n{_excerpt(session.summary, max(share, NOTE_CHARS), session, interface)}"
            )
        else:
            entries.append(f"{label}, shortened to one line:\n{sections.quoted(session.precis)}\n")
        left -= utf16_units(entries[-1])
    source = interface.name_list("sessions")
    more = f"\nNot shown: {{:,}} earlier or brief. {source} lists every summary whole.\n"
    return fitted("## Recent sessions\n", entries, rows, more, room)


def _choose(rows: QuerySet[Session]) -> tuple[list[Session], Session | None]:
    """The sessions to show, with the brief ones last; and the latest that has a real summary."""
    heard = Message.objects.filter(session=OuterRef("pk"), role=Message.Role.USER)
    long = heard.alias(chars=Length("text")).filter(chars__gte=TELLING_MESSAGE_CHARS)
    telling = Q(Exists(long)) | Q(Exists(heard[TELLING_MESSAGES - 1 :]))
    written = rows.exclude(summary_by=Session.Author.EXTRACT).alias(chars=Length("summary"))
    real = list(written.filter(telling | ~Exists(heard), chars__gte=TELLING_SUMMARY_CHARS)[:WHOLE_SUMMARIES])
    spoken = rows.filter(telling)[:1]
    notable = rows.filter(telling | Q(summary_by=Session.Author.AGENT))[:SUMMARIES_SHOWN]
    chosen = list(dict.fromkeys([*real, *spoken, *notable]))[:SUMMARIES_SHOWN]
    chosen.sort(key=lambda session: (session.summary_at, session.pk), reverse=True)
    brief = [session for session in rows[:SUMMARIES_SHOWN] if session not in chosen]
    return [*chosen, *brief][:SUMMARIES_SHOWN], real[0] if real else None


def due_reminders(actor: Actor, soul: Soul, interface: Interface) -> str:
    due = reminders.due(actor, soul)
    # The latest first, so that a pile of forgotten ones cannot hide today's.
    entries = [_reminder(reminder, soul.owner.zone) for reminder in due.reverse()[:REMINDERS_SHOWN]]
    more = f"\nNot shown: {{:,}} more. {interface.name_list('reminders', 'due')} lists them all.\n"
    return fitted("## Reminders due\n", entries, due, more, REMINDER_CHARS)


def _reminder(reminder: Reminder, zone: ZoneInfo) -> str:
    whose = "the owner's" if reminder.by_owner else "your own"
    label = f"Reminder {reminder.pk}, {whose}, due {localdate(reminder.due_at, zone)}"
    return f"\n{label}:\n{sections.quoted(reminder.text)}\n"


def _excerpt(note: str, room: int, session: Session, interface: Interface) -> str:
    return excerpt(note, room, interface.name_record("sessions", session.pk))


def _about(session: Session, moment: datetime, zone: ZoneInfo) -> str:
    project = f", project {name_project(session.project)}" if session.project else ""
    return f"Session {session.pk}, {localdate(moment, zone)}{project}"


def name_project(project: str) -> str:
    return json.dumps(sentences.shortened(project, 120), ensure_ascii=False).replace("<", r"\u003c")
