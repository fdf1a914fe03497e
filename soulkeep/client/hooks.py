"""What runs when a platform starts a session, takes a prompt, pauses and ends. Each returns what to print."""

import json
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from soulkeep.client import connections, disk, outbox, session_rules, transcripts, turns
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused
from soulkeep.client.sessions import Session
from soulkeep.client.workspace import NOTES, Workspace

# Less than the room that the server leaves, and than the margin that a file keeps for it.
NOTES_CHARS = 500
REAL_WORK_TOOL_CALLS = 5
REAL_WORK_REPLIES = 4
NOTES_KEPT_SECONDS = 90 * 86400
REMINDER = (
    "Soulkeep has no summary or handoff for this session yet, and cannot ask for them once it ends. "
    "Save both now with its close_session tool{which}, and update any goal that moved. "
    "Give as `facts` whatever lasting things the user told you about themselves or the work{quoted}. "
    "You can carry on afterwards."
)
READ_ONLY = "No person is in this run, so Soulkeep's tools only read, and there is no handoff to save."


def run(connection: Connection, name: str, event: dict[str, Any]) -> str:
    platform = connection.platform
    if platform.is_foreign(event):
        return ""
    disk.write(connection.hook_stamp(name), "")
    event = platform.read_event(name, event)
    if _is_overridden(connection, event):
        return platform.write_output(name, "")
    hook = {"start": start, "prompt": prompt, "stop": stop, "end": end}[name]
    return platform.write_output(name, hook(connection, event))


def _is_overridden(connection: Connection, event: dict[str, Any]) -> bool:
    """Where the hooks of two connections run, the session is the nearer one's."""
    if not event.get("cwd"):
        return False
    session = Session(connection, event)
    # Decided once, since the agent may change its folder later.
    if "overridden" not in session.notes:
        folder = Path(session.cwd)
        worktree = connection.find_worktree(folder)
        if connection.mode == "project" and not worktree:
            return False
        nearer = [
            other
            for other in connections.list_readable()
            if (other.slug, other.mode) == (connection.slug, "project")
            and (other.root == worktree if worktree else other.reaches(folder))
        ]
        session.note(overridden=bool(nearer))
    return bool(session.notes["overridden"])


def start(connection: Connection, event: dict[str, Any]) -> str:
    folder = Path(str(event.get("cwd") or Path.cwd()))
    connection.follow(folder)
    session = Session(connection, event)
    with session.starting():
        return _sync_and_brief(connection, session, event, folder)


def _sync_and_brief(connection: Connection, session: Session, event: dict[str, Any], folder: Path) -> str:
    has_person = connection.platform.has_person(event)
    session.mark_running(has_person)
    if has_person and connection.platform.starts_with_piped_text(event):
        session.note(piped=True)
    with connection.locked():
        try:
            notes = outbox.flush(connection, 3)
            report = Workspace(connection).sync(session.cwd, timeout=6)
        except (ClientError, OSError) as error:
            return _from_last_copy(connection, error)
        finally:
            session_rules.refresh(connection, folder)
    notes += report.messages
    heading = f"From Soulkeep, for the soul {connection.soul}."
    if has_person:
        heading += _open_session(connection, session)
    elif connection.platform.limits_unattended_runs and not connection.unattended_writes:
        heading += f" {READ_ONLY}"
    if connection.prompt_hook:
        session.note(working_memory=turns.split(connection.briefing)[1])
    if connection.find_worktree(folder):
        heading += f" Paths under {connection.platform.folder}/ are in {connection.root}."
    return "\n".join([heading, *_fitted(connection, notes), connection.briefing])


def _open_session(connection: Connection, session: Session) -> str:
    try:
        if "id" not in session.notes:
            session.note(id=connection.server.call("POST", "sessions", session.name, timeout=3)["id"])
    except ClientError as error:
        # A read-only token opens no session, and could not save one if it were asked to.
        session.note(reminded=isinstance(error, Refused))
        return ""
    return f" This is session {session.notes['id']} there."


def _from_last_copy(connection: Connection, error: Exception) -> str:
    later = (
        "" if isinstance(error, Refused) else " What you write meanwhile is kept, and sent when it is back."
    )
    notice = (
        f"{str(error)[:300]} Your files and working memory are the last copy, from {connection.synced_at}, "
        f"and may be out of date.{later}"
    )
    # Its first line is the date, which may have passed.
    return notice + "\n" + connection.briefing.partition("\n")[2]


def _fitted(connection: Connection, notes: list[str]) -> list[str]:
    if len(text := "\n".join(notes)) <= NOTES_CHARS:
        return notes
    name = f"{connection.platform.folder}/{NOTES}"
    disk.write(connection.root / name, text, private=True)
    return [f"Local edits were stored or put back. `{connection.root / name}` says what became of each."]


def prompt(connection: Connection, event: dict[str, Any]) -> str:
    session, has_person = Session(connection, event), connection.platform.has_person(event)
    session.wait_for_start()
    session.mark_running(has_person)
    given, _ = connection.platform.exchange(event)
    if not (connection.prompt_hook and has_person and isinstance(given, str)):
        return ""
    if session.notes.get("piped") or _digest_opening(given) in session.notes.get("scheduled", []):
        # Noted as if it had been sent, so that the transcript does not send it either.
        session.note(piped=False, prompts=[*session.notes.get("prompts", []), turns.digest(given)])
        return ""
    context = turns.start(connection, session, given)
    return context and connection.platform.added_context(context)


def stop(connection: Connection, event: dict[str, Any]) -> str:
    """Finish the turn. Ask for the summary and handoff once, while the model can still be asked."""
    if not connection.platform.has_person(event):
        return ""
    session = Session(connection, event)
    if connection.prompt_hook:
        _note_scheduled_prompts(session, event)
        _, reply = connection.platform.exchange(event)
        turns.finish(connection, session, reply if isinstance(reply, str) else "")
    if not connection.platform.hook_limit or event.get("stop_hook_active") or session.notes.get("reminded"):
        return ""
    session.note(replies=session.notes.get("replies", 0) + 1)
    if session.transcript:
        calls = transcripts.tool_calls(session.transcript)
    else:
        calls = connection.platform.count_tool_calls(event)
    if calls < REAL_WORK_TOOL_CALLS and session.notes["replies"] < REAL_WORK_REPLIES:
        return ""
    session.note(reminded=True)
    if number := session.notes.get("id"):
        with suppress(ClientError):
            saved = connection.server.call("GET", f"sessions/{number}", timeout=3)
            if saved["summary"] and saved["handoff"]:
                return ""
    which = f" (session_id {number})" if number else ""
    # Without the prompt hook, the server has no messages yet to check a quote against.
    quoted = ", each with a `quote` of their words" if connection.prompt_hook and number else ""
    return json.dumps({"decision": "block", "reason": REMINDER.format(which=which, quoted=quoted)})


def _note_scheduled_prompts(session: Session, event: dict[str, Any]) -> None:
    """A prompt that the agent has scheduled for itself reaches the prompt hook as if it were typed."""
    jobs = event.get("session_crons")
    if jobs and isinstance(jobs, list):
        digests = {_digest_opening(str(job.get("prompt"))) for job in jobs if isinstance(job, dict)}
        session.note(scheduled=sorted(digests.union(session.notes.get("scheduled", []))))


def _digest_opening(prompt: str) -> str:
    """Only the start of a long prompt is in the list of jobs."""
    return turns.digest(prompt.strip()[:200])


def end(connection: Connection, event: dict[str, Any]) -> str:
    """Queued first, so that a platform that ends the hook early loses nothing."""
    session, has_person = Session(connection, event), connection.platform.has_person(event)
    if connection.send_transcript and session.transcript and has_person:
        sent = session.notes.get("sent", [])
        new = [message for message in transcripts.typed(session.transcript) if message.id not in sent]
        prompted = Counter(session.notes.get("prompts", []))
        for message in new[1:] if session.notes.get("piped") else new:
            if prompted[digest := turns.digest(message.text)]:
                prompted[digest] -= 1
            else:
                body = {"role": "user", "text": message.text, "key": message.id}
                outbox.put(connection, "messages", body, session=session.name)
        session.note(sent=sent + [message.id for message in new], prompts=list(prompted.elements()))
    session.note(processes=[], piped=False)
    # Closing would open a session that a run with no person never had.
    if has_person or session.notes.get("id") or session.notes.get("prompts"):
        outbox.put(connection, "close", {}, session=session.name)
    with suppress(ClientError):
        outbox.flush(connection, connection.platform.end_seconds)
    for notes in (connection.folder / "sessions").glob("*.json"):
        if time.time() - notes.stat().st_mtime > NOTES_KEPT_SECONDS:
            disk.delete(notes)
    return ""
