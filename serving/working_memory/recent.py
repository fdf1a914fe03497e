"""The last handoff, recent summaries, and the reminders that are due."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.timezone import localdate

from identity.actors import Actor
from identity.models import Soul
from memory import projects, reminders, sentences, sessions
from memory.models import Reminder, Session
from serving import sections
from serving.platforms.base import utf16_units
from serving.working_memory.fitting import NOTE_CHARS, excerpt, fitted

HANDOFF_CHARS = 4500
REMINDER_CHARS = 1600
SUMMARY_CHARS = 2500

WHOLE_SUMMARIES = 3
SUMMARIES_SHOWN = 10
REMINDERS_SHOWN = 20

AUTHORS = {
    Session.Author.AGENT.value: "your own summary",
    Session.Author.MODEL.value: "a language model's summary",
    Session.Author.EXTRACT.value: "an extract, since nobody wrote a summary",
}


def handoff(actor: Actor, soul: Soul, project: str, room: int) -> str:
    left = sessions.listing(actor, soul).filter(handoff_at__isnull=False).order_by("-handoff_at", "-pk")
    session = projects.last_handoff(left, project) if project else left.first()
    if not session or not session.handoff_at:
        return ""
    label = f"## Last handoff\n\n{_about(session, session.handoff_at, soul.owner.zone)}, in your own words:\n"
    elsewhere = ""
    if not project and (other := left.exclude(project__in=["", session.project]).first()):
        elsewhere = (
            f"\nOther projects have handoffs too, most lately {_named(other.project)}. "
            "`GET bootstrap?project={name}` shows one, and `GET sessions` lists them.\n"
        )
    room = min(room, HANDOFF_CHARS) - utf16_units(label + elsewhere)
    return label + _excerpt(session.handoff, room, session) + elsewhere


def summaries(actor: Actor, soul: Soul, room: int) -> str:
    rows = sessions.listing(actor, soul).filter(summary_at__isnull=False).order_by("-summary_at", "-pk")
    recent = list(rows.defer("handoff")[:SUMMARIES_SHOWN])
    # Half of what is left each time, so that one long summary cannot crowd out all the others.
    entries, left = [], room
    for place, session in enumerate(recent):
        about = _about(session, session.summary_at or session.active_at, soul.owner.zone)
        label = f"\n{about}, {AUTHORS[session.summary_by]}"
        share = min(left // 2, SUMMARY_CHARS) - utf16_units(label)
        if session.summary == session.precis or (place < WHOLE_SUMMARIES and share > NOTE_CHARS):
            entries.append(f"{label}:\n{_excerpt(session.summary, max(share, NOTE_CHARS), session)}")
        else:
            entries.append(f"{label}, shortened to one line:\n{sections.quoted(session.precis)}\n")
        left -= utf16_units(entries[-1])
    more = "\nNot shown: {:,} earlier. `GET sessions` lists every summary whole.\n"
    return fitted("## Recent sessions\n", entries, rows, more, room)


def due_reminders(actor: Actor, soul: Soul) -> str:
    due = reminders.due(actor, soul)
    # The latest first, so that a pile of forgotten ones cannot hide today's.
    entries = [_reminder(reminder, soul.owner.zone) for reminder in due.reverse()[:REMINDERS_SHOWN]]
    more = "\nNot shown: {:,} more. `GET reminders?status=due` lists them all.\n"
    return fitted("## Reminders due\n", entries, due, more, REMINDER_CHARS)


def _reminder(reminder: Reminder, zone: ZoneInfo) -> str:
    whose = "the owner's" if reminder.by_owner else "your own"
    label = f"Reminder {reminder.pk}, {whose}, due {localdate(reminder.due_at, zone)}"
    return f"\n{label}:\n{sections.quoted(reminder.text)}\n"


def _excerpt(note: str, room: int, session: Session) -> str:
    return excerpt(note, room, f"sessions/{session.pk}")


def _about(session: Session, moment: datetime, zone: ZoneInfo) -> str:
    project = f", project {_named(session.project)}" if session.project else ""
    return f"Session {session.pk}, {localdate(moment, zone)}{project}"


def _named(project: str) -> str:
    return json.dumps(sentences.shortened(project, 120), ensure_ascii=False).replace("<", r"\u003c")
