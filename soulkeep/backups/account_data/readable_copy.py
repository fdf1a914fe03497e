"""Write one owner's data as Markdown, for a person to read. Rows are streamed, so memory stays flat."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from identity.models import Goal, Observation, Proposal, SelfFile, Soul, User
from memory.forgetting import marks
from memory.models import HiddenText, Memory, Message, Reminder, Session

# Small, since a row may hold a whole file.
_BATCH_ROWS = 50


def write(user: User, archive: zipfile.ZipFile) -> None:
    souls = list(Soul.objects.filter(owner=user).order_by("pk"))
    with timezone.override(user.zone), closing(_Writer(archive)) as writer:
        writer.add("README.md", [render_to_string("accounts/download.md", {"user": user, "souls": souls})])
        _add_files(writer, "all-souls", SelfFile.objects.filter(owner=user, soul=None))
        for soul in souls:
            _add_soul(writer, f"souls/{soul.slug}", soul)


class _Writer:
    """Reads rows and writes documents. If the disk fills, `close` ends cursors before their transaction."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.cursors = archive, ExitStack()

    def read(self, rows: QuerySet[Any]) -> Iterator[Any]:
        cursor: Any = rows.iterator(_BATCH_ROWS)
        self.cursors.callback(cursor.close)
        return iter(cursor)

    def add(self, name: str, pieces: Iterable[str]) -> None:
        info = zipfile.ZipInfo(name, timezone.localtime().timetuple()[:6])
        info.compress_type = zipfile.ZIP_DEFLATED
        with self.archive.open(info, "w", force_zip64=True) as member:
            member.writelines(piece.encode(errors="backslashreplace") for piece in pieces)

    def close(self) -> None:
        self.cursors.close()


def _add_soul(writer: _Writer, folder: str, soul: Soul) -> None:
    _add_files(writer, folder, soul.files.all())
    # Passages are left out: they repeat the conversations.
    facts = soul.memories.filter(kind=Memory.Kind.FACT)
    lists: dict[str, Iterator[str]] = {
        "goals": map(_format_goal, writer.read(soul.goals.all())),
        "reminders": map(_format_reminder, writer.read(soul.reminders.order_by("due_at", "pk"))),
        "memories": map(_format_memory, writer.read(facts.order_by("pk"))),
        "observations": map(_format_observation, writer.read(soul.observations.order_by("pk"))),
        "proposals": map(_format_proposal, writer.read(soul.proposals.order_by("pk"))),
        "hidden": map(_format_hidden, writer.read(HiddenText.objects.filter(hiding__soul=soul))),
    }
    for name, entries in lists.items():
        writer.add(f"{folder}/{name}.md", _format_list(f"{soul.name}: {name}", entries))
    _add_conversations(writer, folder, soul)


def _add_files(writer: _Writer, folder: str, files: QuerySet[SelfFile]) -> None:
    for file in writer.read(files.exclude(head=None).select_related("head").order_by("path")):
        writer.add(
            f"{folder}/{'archived-files' if file.archived_at else 'files'}/{file.path}", [file.content]
        )


def _add_conversations(writer: _Writer, folder: str, soul: Soul) -> None:
    """Walk the sessions and their messages side by side, in two queries however many there are."""
    messages = Message.objects.filter(session__soul=soul).order_by("session_id", "pk")
    groups = groupby(writer.read(messages), attrgetter("session_id"))
    group = next(groups, None)
    for session in writer.read(soul.sessions.order_by("pk")):
        name = f"{folder}/conversations/{timezone.localdate(session.active_at)}-{session.pk}.md"
        if group and group[0] == session.pk:
            writer.add(name, _format_conversation(soul, session, group[1]))
            group = next(groups, None)
        else:
            writer.add(name, _format_conversation(soul, session, []))


def _format_list(title: str, entries: Iterator[str]) -> Iterator[str]:
    yield f"# {title}\n\n"
    yield next(entries, "There are none.\n")
    yield from entries


def _format_goal(goal: Goal) -> str:
    return _format_item(goal.title, goal.status, goal.next_step and f"next step: {goal.next_step}")


def _format_reminder(reminder: Reminder) -> str:
    done = f"done {_format_time(reminder.completed_at)}" if reminder.completed_at else ""
    return _format_item(reminder.text, f"due {_format_time(reminder.due_at)}", done)


def _format_memory(memory: Memory) -> str:
    when = _format_time(memory.occurred_at or memory.created_at)
    states = ("pinned" if memory.pinned else "", "archived" if memory.archived_at else "")
    return _format_item(memory.text, when, memory.project and f"in {memory.project}", *states)


def _format_observation(observation: Observation) -> str:
    return _format_item(observation.text, _format_time(observation.created_at))


def _format_hidden(hidden: HiddenText) -> str:
    return _format_item(hidden.text, f"stands as {marks.format_hidden(hidden.tag)}")


def _format_proposal(proposal: Proposal) -> str:
    decision = f" by {proposal.decided_by}" if proposal.decided_by else ""
    return (
        f"## Proposal {proposal.pk}: {proposal.title}\n\n"
        f"From {proposal.author}, {_format_time(proposal.created_at)}. "
        f"{proposal.status.capitalize()}{decision}.\n\n"
        + _format_quote("Reason", proposal.reason)
        + _format_quote("Proposed text", proposal.content)
        + _format_quote("Reviewer’s note", proposal.note)
    )


def _format_conversation(soul: Soul, session: Session, messages: Iterable[Message]) -> Iterator[str]:
    yield f"# {' '.join(session.title.split()) or f'Conversation with {soul.name}'}\n\n"
    yield " · ".join(filter(None, [_format_time(session.active_at), session.tool, session.project])) + "\n\n"
    yield _format_quote("Summary", session.summary)
    yield _format_quote("Note for the next conversation", session.handoff)
    speakers: dict[str, str] = {Message.Role.USER: "You", Message.Role.ASSISTANT: soul.name}
    for message in messages:
        speaker = speakers.get(message.role, message.role.capitalize())
        yield _format_quote(f"{speaker}, {_format_time(message.occurred_at)}", message.text)


def _format_item(text: str, *details: str) -> str:
    item = f"{text.strip()} ({'; '.join(filter(None, details))})"
    return "- " + item.replace("\n", "\n  ") + "\n"


def _format_quote(label: str, text: str) -> str:
    """Quote the text, so that its own headings and open code blocks end with it."""
    lines = "".join(f"> {line}\n" for line in text.splitlines())
    return f"**{label}**\n\n{lines}\n" if text else ""


def _format_time(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"
