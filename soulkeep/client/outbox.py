"""A queue on disk for writes to the server. Each is delivered once, in order."""

import json
import os
import time
from pathlib import Path
from typing import Any

from soulkeep.client import disk
from soulkeep.client.connections import Connection
from soulkeep.client.http import Refused, Server, Unreachable, require_final


def put(connection: Connection, route: str, body: object, *, session: dict[str, str] | None = None) -> Path:
    """Queue a POST. With `session`, the route is under that session, which is opened first."""
    return _queue(connection, {"route": route, "body": body, "session": session})


def put_tool_call(
    connection: Connection, name: str, arguments: object, key: str = "", session: dict[str, str] | None = None
) -> None:
    """Queue an MCP tool call. `key` is the Idempotency-Key of an earlier attempt, if there was one.

    With `session`, that session is opened first, and the call gets its id.
    """
    _queue(connection, {"tool": {"name": name, "arguments": arguments}, "key": key, "session": session})


def _queue(connection: Connection, entry: dict[str, Any]) -> Path:
    # File names give the order, and on Windows the clock may not have moved since the last entry.
    earlier = (path.name.partition("-")[0] for path in list_pending(connection))
    number = max([time.time_ns(), *(int(prefix) + 1 for prefix in earlier if prefix.isdecimal())])
    path = connection.folder / "outbox" / f"{number}-{os.urandom(6).hex()}.json"
    disk.write(path, json.dumps(entry), private=True)
    return path


def list_pending(connection: Connection) -> list[Path]:
    return sorted((connection.folder / "outbox").glob("*.json"))


def flush(connection: Connection, seconds: float, *, before: Path | None = None) -> list[str]:
    """Send queued writes for up to `seconds`, and return a message for each refused one.

    If Unreachable is raised, the unsent writes stay queued.
    """
    deadline = time.monotonic() + seconds
    refusals = []
    for path in list_pending(connection):
        left = deadline - time.monotonic()
        if left <= 0 or (before and path >= before):
            break
        if (text := disk.read(path)) is None:
            continue
        entry = json.loads(text)
        try:
            # The idempotency key makes it safe for two processes to send the same entry.
            _send(connection.server, entry, path.stem, left)
        except Refused as refusal:
            if refusal.status == 401:
                raise
            if entry.get("tool") or entry["body"]:
                kept_in = connection.rescue(path.name, text)
                refusals.append(f"A queued write was refused, and is kept in {kept_in}. {refusal}")
        disk.delete(path)
    return refusals


def _send(server: Server, entry: dict[str, Any], key: str, timeout: float) -> None:
    if "tool" in entry:
        if entry.get("session"):
            timeout /= 2
            opened = server.call("POST", "sessions", entry["session"], timeout=timeout)
            entry["tool"]["arguments"]["session_id"] = opened["id"]
        return _call_tool(server, entry["tool"], entry["key"] or key, timeout)
    route = entry["route"]
    if entry["session"]:
        timeout /= 2
        opened = server.call("POST", "sessions", entry["session"], timeout=timeout)
        route = f"sessions/{opened['id']}/{route}"
    server.call("POST", route, entry["body"], key=key, timeout=timeout)
    return None


def _call_tool(server: Server, call: dict[str, Any], key: str, timeout: float) -> None:
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    headers = {"Accept": "application/json, text/event-stream", "Idempotency-Key": key}
    status, content = server.send("POST", "/mcp", request, headers, timeout)
    if status != 200:
        raise Refused(status, f"The server answered with status {status}.")
    try:
        answer = json.loads(content)
    except ValueError as error:
        raise Unreachable(f"What answers at {server.url} is not Soulkeep.") from error
    if "error" in answer:
        raise Refused(400, answer["error"]["message"])
    if require_final(answer["result"]).get("isError"):
        raise Refused(400, " ".join(part.get("text", "") for part in answer["result"]["content"]))
