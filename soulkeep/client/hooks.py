"""The hooks for a session's start, each prompt, each reply and the end. Each returns the text to print."""

import json
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from soulkeep.client import connections, disk, outbox, session_rules, turns
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused
from soulkeep.client.sessions import Session
from soulkeep.client.workspace import SYNC_LOG, Workspace
from transfer.history.readers import claude_code

# Less than the room that the server leaves in a briefing, and than `file_layout.MARGIN`.
MAX_MESSAGE_CHARS = 500
REMIND_AFTER_TOOL_CALLS = 5
REMIND_AFTER_REPLIES = 4
SESSION_STATE_KEPT_SECONDS = 90 * 86400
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
    disk.write(connection.get_hook_stamp(name), "")
    event = platform.read_event(name, event)
    if _is_overridden(connection, event):
        return platform.format_output(name, "")
    hook = {"start": start, "prompt": prompt, "stop": stop, "end": end}[name]
    return platform.format_output(name, hook(connection, event))


def _is_overridden(connection: Connection, event: dict[str, Any]) -> bool:
    """Return whether a nearer connection, whose hooks also run, handles this session."""
    if not event.get("cwd"):
        return False
    session = Session(connection, event)
    # Decided once, since the agent may change its folder later.
    if "overridden" not in session.state:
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
        session.update(overridden=bool(nearer))
    return bool(session.state["overridden"])


def start(connection: Connection, event: dict[str, Any]) -> str:
    folder = Path(str(event.get("cwd") or Path.cwd()))
    connection.follow_move(folder)
    session = Session(connection, event)
    with session.starting():
        return _sync_and_brief(connection, session, event, folder)


def _sync_and_brief(connection: Connection, session: Session, event: dict[str, Any], folder: Path) -> str:
    has_person = connection.platform.has_person(event)
    session.mark_running(has_person)
    if has_person and connection.platform.starts_with_piped_text(event):
        session.update(piped=True)
    with connection.locked():
        try:
            messages = outbox.flush(connection, 3)
            report = Workspace(connection).sync(session.cwd, timeout=6)
        except (ClientError, OSError) as error:
            return _build_offline_briefing(connection, error)
        finally:
            session_rules.refresh(connection, folder)
    messages += report.messages
    heading = f"From Soulkeep, for the soul {connection.soul}."
    if has_person:
        heading += _open_session(connection, session)
    elif connection.platform.limits_unattended_runs and not connection.unattended_writes:
        heading += f" {READ_ONLY}"
    if connection.prompt_hook:
        session.update(working_memory=turns.split_working_memory(connection.briefing)[1])
    if connection.find_worktree(folder):
        heading += f" Paths under {connection.platform.folder}/ are in {connection.root}."
    return "\n".join([heading, *_fit_messages(connection, messages), connection.briefing])


def _open_session(connection: Connection, session: Session) -> str:
    """Open the session on the server, and return a sentence with its id, or "" on failure."""
    try:
        if "id" not in session.state:
            session.update(id=connection.server.call("POST", "sessions", session.name, timeout=3)["id"])
    except ClientError as error:
        # A read-only token opens no session, and could not save one if it were asked to.
        session.update(reminded=isinstance(error, Refused))
        return ""
    return f" This is session {session.state['id']} there."


def _build_offline_briefing(connection: Connection, error: Exception) -> str:
    """Return the last sync's briefing, under a notice of the error that prevented this sync."""
    later = (
        "" if isinstance(error, Refused) else " What you write meanwhile is kept, and sent when it is back."
    )
    notice = (
        f"{str(error)[:300]} Your files and working memory are the last copy, from {connection.synced_at}, "
        f"and may be out of date.{later}"
    )
    # Drop the briefing's first line, the date, which may be stale.
    return notice + "\n" + connection.briefing.partition("\n")[2]


def _fit_messages(connection: Connection, messages: list[str]) -> list[str]:
    """Return the sync's messages. If they are too long, write them to a file and return a pointer to it."""
    text = "\n".join(messages)
    if len(text) <= MAX_MESSAGE_CHARS:
        return messages
    name = f"{connection.platform.folder}/{SYNC_LOG}"
    disk.write(connection.root / name, text, private=True)
    return [f"Local edits were stored or put back. `{connection.root / name}` says what became of each."]


def prompt(connection: Connection, event: dict[str, Any]) -> str:
    session, has_person = Session(connection, event), connection.platform.has_person(event)
    session.wait_for_start()
    session.mark_running(has_person)
    given, _ = connection.platform.read_prompt_and_reply(event)
    if not (connection.prompt_hook and has_person and isinstance(given, str)):
        return ""
    if session.state.get("piped") or _hash_prompt_start(given) in session.state.get("scheduled", []):
        # Record the prompt as sent, so that the end hook does not send it from the transcript.
        session.update(piped=False, prompts=[*session.state.get("prompts", []), turns.hash_text(given)])
        return ""
    return turns.start(connection, session, given)


def stop(connection: Connection, event: dict[str, Any]) -> str:
    """Finish the turn. Ask for the summary and handoff once, while the model can still be asked."""
    if not connection.platform.has_person(event):
        return ""
    session = Session(connection, event)
    if connection.prompt_hook:
        _record_scheduled_prompts(session, event)
        _, reply = connection.platform.read_prompt_and_reply(event)
        turns.finish(connection, session, reply if isinstance(reply, str) else "")
    if not connection.platform.hook_limit or event.get("stop_hook_active") or session.state.get("reminded"):
        return ""
    session.update(replies=session.state.get("replies", 0) + 1)
    if session.transcript:
        calls = claude_code.count_tool_calls(session.transcript)
    else:
        calls = connection.platform.count_tool_calls(event)
    if calls < REMIND_AFTER_TOOL_CALLS and session.state["replies"] < REMIND_AFTER_REPLIES:
        return ""
    session.update(reminded=True)
    if session_id := session.state.get("id"):
        with suppress(ClientError):
            saved = connection.server.call("GET", f"sessions/{session_id}", timeout=3)
            if saved["summary"] and saved["handoff"]:
                return ""
    which = f" (session_id {session_id})" if session_id else ""
    # Without the prompt hook, the server has no messages yet to check a quote against.
    quoted = ", each with a `quote` of their words" if connection.prompt_hook and session_id else ""
    return json.dumps({"decision": "block", "reason": REMINDER.format(which=which, quoted=quoted)})


def _record_scheduled_prompts(session: Session, event: dict[str, Any]) -> None:
    """Record the prompts that the agent has scheduled, which reach the prompt hook as if typed."""
    jobs = event.get("session_crons")
    if jobs and isinstance(jobs, list):
        digests = {_hash_prompt_start(str(job.get("prompt"))) for job in jobs if isinstance(job, dict)}
        session.update(scheduled=sorted(digests.union(session.state.get("scheduled", []))))


def _hash_prompt_start(prompt: str) -> str:
    """Hash a prompt's first characters, since the list of scheduled jobs truncates long prompts."""
    return turns.hash_text(prompt.strip()[:200])


def end(connection: Connection, event: dict[str, Any]) -> str:
    """Send the transcript and close the session. Both are queued first, in case the hook is killed."""
    session, has_person = Session(connection, event), connection.platform.has_person(event)
    if connection.send_transcript and session.transcript and has_person:
        sent = session.state.get("sent", [])
        new = [message for message in claude_code.list_typed(session.transcript) if message.id not in sent]
        prompted = Counter(session.state.get("prompts", []))
        typed = new[1:] if session.state.get("piped") else new
        for message in typed:
            digest = turns.hash_text(message.text)
            if prompted[digest]:
                prompted[digest] -= 1
            else:
                body = {"role": "user", "text": message.text, "key": message.id}
                outbox.put(connection, "messages", body, session=session.name)
        session.update(sent=sent + [message.id for message in new], prompts=list(prompted.elements()))
    session.update(processes=[], piped=False)
    # Closing would create a session on the server for an unattended run that never had one.
    if has_person or session.state.get("id") or session.state.get("prompts"):
        outbox.put(connection, "close", {}, session=session.name)
    with suppress(ClientError):
        outbox.flush(connection, connection.platform.end_seconds)
    for file in (connection.folder / "sessions").glob("*.json"):
        if time.time() - file.stat().st_mtime > SESSION_STATE_KEPT_SECONDS:
            disk.delete(file)
    return ""
