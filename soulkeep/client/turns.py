"""A turn as hooks run it. Each message is queued first, so a slow server delays no prompt and loses none."""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from soulkeep.client import disk, outbox, transcripts
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused
from soulkeep.client.sessions import Session

# The server gives the `fast` route two of them.
SECONDS = 3
# Memories are quoted line by line, so none of theirs can be this one.
_WORKING_MEMORY = re.compile(r'^<section name="working-memory">$.*?^</section>$\n*', re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]


def split(context: str) -> tuple[str, str]:
    """`context` without its working memory, and the digest of that."""
    found = _WORKING_MEMORY.search(context)
    return (context.replace(found[0], ""), digest(found[0])) if found else (context, "")


def start(connection: Connection, session: Session, prompt: str) -> str:
    """What to add to the prompt. Working memory is in it only if it has changed since the model saw it."""
    message = transcripts.as_typed(prompt)
    if not message or _COMMAND.match(message):
        return ""
    key = f"prompt-{os.urandom(12).hex()}"
    queued = outbox.put(
        connection, "messages", {"role": "user", "text": message, "key": key}, session=session.name
    )
    session.note(turn=None, answering=True, prompts=[*session.notes.get("prompts", []), digest(message)])

    def ask() -> Any:
        outbox.flush(connection, SECONDS, before=queued)
        number = connection.server.call("POST", "sessions", session.name, timeout=SECONDS)["id"]
        body = {"message": message, "key": key, "by_hook": True}
        return number, connection.server.call("POST", f"sessions/{number}/turns", body, timeout=SECONDS)

    answer = _in_time(ask)
    if isinstance(answer, Refused) and answer.status == 403:
        # A read-only token can never send it.
        disk.delete(queued)
        session.note(answering=False)
    if not isinstance(answer, tuple):
        return ""
    number, turn = answer
    disk.delete(queued)
    memories, working_memory = split(turn["context"])
    seen = working_memory == session.notes.get("working_memory")
    session.note(id=number, turn=turn["id"], working_memory=working_memory)
    return memories if seen else str(turn["context"])


def finish(connection: Connection, session: Session, reply: str) -> None:
    """Only the first reply to a prompt: a later one answers a hook or a command."""
    if not session.notes.get("answering"):
        return
    if turn := session.notes.get("turn"):
        outbox.put(connection, f"turns/{turn}/finish", {"reply": reply}, session=session.name)
    elif reply.strip():
        outbox.put(connection, "messages", {"role": "assistant", "text": reply}, session=session.name)
    session.note(turn=None, answering=False)
    _in_time(lambda: outbox.flush(connection, SECONDS))


def _in_time(work: Callable[[], object]) -> object:
    """Its result or its refusal, or None. A socket's timeout would start again with every byte."""
    results: list[object] = []

    def run() -> None:
        with suppress(OSError):
            try:
                results.append(work())
            except ClientError as error:
                results.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(SECONDS)
    return results[0] if results else None
