"""Start and finish turns from hooks. Messages are queued first, so a slow server loses none."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from soulkeep.client import disk, outbox
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused
from soulkeep.client.sessions import Session
from transfer.history.readers import claude_code

# The server allows the `fast` route two of these seconds.
TIMEOUT_SECONDS = 3
# Memories are quoted line by line, so no line of a memory can match these tags.
_WORKING_MEMORY = re.compile(r'^<section name="working-memory">$.*?^</section>$\n*', re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


def hash_text(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def split_working_memory(context: str) -> tuple[str, str]:
    """Return `context` without its working memory, and the digest of that working memory."""
    found = _WORKING_MEMORY.search(context)
    return (context.replace(found[0], ""), hash_text(found[0])) if found else (context, "")


def start(connection: Connection, session: Session, prompt: str) -> str:
    """Start a turn, and return the context to add. Include working memory only if it has changed."""
    message = claude_code.strip_platform_text(prompt)
    if not message or _COMMAND.match(message):
        return ""
    key = f"prompt-{os.urandom(12).hex()}"
    queued = _queue_message(connection, session, role="user", text=message, key=key)
    session.update(turn=None, answering=True, prompts=[*session.state.get("prompts", []), hash_text(message)])

    def send_turn() -> Any:
        outbox.flush(connection, TIMEOUT_SECONDS, before=queued)
        session_id = connection.server.call("POST", "sessions", session.name, timeout=TIMEOUT_SECONDS)["id"]
        body = {"message": message, "key": key, "by_hook": True}
        turn = connection.server.call("POST", f"sessions/{session_id}/turns", body, timeout=TIMEOUT_SECONDS)
        return session_id, turn

    answer = _run_with_deadline(send_turn)
    if isinstance(answer, Refused) and answer.status == 403:
        # A read-only token can never send the queued message.
        disk.delete(queued)
        session.update(answering=False)
    if not isinstance(answer, tuple):
        return ""
    session_id, turn = answer
    disk.delete(queued)
    memories, working_memory = split_working_memory(turn["context"])
    seen = working_memory == session.state.get("working_memory")
    session.update(id=session_id, turn=turn["id"], working_memory=working_memory)
    return memories if seen else str(turn["context"])


def finish(connection: Connection, session: Session, reply: str) -> None:
    """Store the first reply to a prompt. A later reply answers a hook or a command, and is skipped."""
    if not session.state.get("answering"):
        return
    if turn := session.state.get("turn"):
        outbox.put(connection, f"turns/{turn}/finish", {"reply": reply}, session=session.name)
    elif reply.strip():
        _queue_message(connection, session, role="assistant", text=reply)
    session.update(turn=None, answering=False)
    _run_with_deadline(lambda: outbox.flush(connection, TIMEOUT_SECONDS))


def _queue_message(connection: Connection, session: Session, **fields: str) -> Path:
    """Queue a message with its time, by which the server knows it if an import has stored it meanwhile."""
    body = fields | {"occurred_at": datetime.now(UTC).isoformat()}
    return outbox.put(connection, "messages", body, session=session.name)


def _run_with_deadline(work: Callable[[], object]) -> object:
    """Run `work` in a thread, and return its result, its ClientError, or None if time runs out.

    A socket's timeout would not do, since it restarts with every byte.
    """
    results: list[object] = []

    def run() -> None:
        with suppress(OSError):
            try:
                results.append(work())
            except ClientError as error:
                results.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(TIMEOUT_SECONDS)
    return results[0] if results else None
