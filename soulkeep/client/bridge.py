"""Passing MCP calls on to a server, and standing in for it while it is away."""

import json
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from soulkeep import __version__
from soulkeep.client import disk, outbox, projects, sessions
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError, Refused, Server, Unreachable, settled

Json = dict[str, Any]

COPY = "tools.json"
# Codex gives a server ten seconds to start, and a call sixty.
START_SECONDS = 3
FIRST_START_SECONDS = 8
CALL_SECONDS = 30
FLUSH_SECONDS = 10
RETRY_SECONDS = 3
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "soulkeep mcp", "version": __version__},
}
QUEUED = (
    "This call is queued, and will be sent when the server is back, so do not repeat it. "
    "It has not been checked yet; if it is refused then, you will be told."
)
AWAY = "The server is away, so this cannot be read now. Go on from what you have, and try again later."
READ_ONLY = (
    "No person is in this run, so Soulkeep can only be read, and nothing was saved. Carry on without it. "
    "The owner can allow writes with `soulkeep connect {slug}{user} --unattended-writes`."
)
NO_TURNS = "No person is in this run, so its messages are not stored as the owner's. `recall` finds memories."


class Bridge:
    """With a connection, it keeps a copy of the server's tools there, and uses its outbox."""

    def __init__(self, server: Server, connection: Connection | None = None) -> None:
        self._server, self._connection = server, connection
        self._offer: Json = {}
        self._news: list[str] = []
        self._lock = threading.RLock()

    def refresh(self) -> None:
        """Fetch the server's instructions and tools, or else fall back on the last copy."""
        seconds = START_SECONDS if self.load_copy() else FIRST_START_SECONDS
        try:
            instructions = self._ask("initialize", HELLO, seconds).get("instructions", "")
            offer = {"instructions": instructions, "tools": self._ask("tools/list", {}, seconds)["tools"]}
        except Unreachable:
            if self._offer:
                return
            raise
        changed, self._offer = offer != self._offer, offer
        if self._connection and changed:
            with self._lock, suppress(OSError):
                disk.write(self._connection.folder / COPY, json.dumps(offer), private=True)

    def load_copy(self) -> bool:
        """Use the last copy until the server has answered. False if there are no tools to list yet."""
        self._offer = self._offer or self._last_copy()
        return bool(self._offer)

    def _last_copy(self) -> Json:
        with suppress(ValueError, OSError):
            if self._connection and (text := disk.read(self._connection.folder / COPY)):
                return json.loads(text)
        return {}

    @property
    def instructions(self) -> str:
        return self._offer.get("instructions", "")

    def tools(self) -> list[Json]:
        if not self._offer:
            self.refresh()
        return self._offer["tools"]

    def call(self, name: str, arguments: Json, meta: Json | None = None) -> Json:
        """The tool's result, with any news of queued writes after it. `meta` is the request's `_meta`."""
        try:
            result = self._call(name, arguments, meta or {})
        except (ClientError, OSError) as error:
            result = _result(str(error), failed=True)
        with self._lock:
            news, self._news = self._news, []
        return {**result, "content": [*result["content"], *map(_text, news)]}

    def _call(self, name: str, arguments: Json, meta: Json) -> Json:
        tool = next((tool for tool in self.tools() if tool["name"] == name), None)
        writes = tool is not None and not tool["annotations"].get("readOnlyHint")
        if self._connection and tool and "project" in tool["inputSchema"]["properties"]:
            arguments = {**arguments, "project": _project(self._connection, arguments.get("project"))}
        running: Json = {}
        # A tool that is not listed can still be called, and may write.
        if self._connection and (writes or tool is None):
            running = _find_session(self._connection, name, meta)
        takes_session = tool is not None and "session_id" in tool["inputSchema"]["properties"]
        to_open = running.get("name") if takes_session and not arguments.get("session_id") else None
        if to_open and running.get("id"):
            arguments, to_open = {**arguments, "session_id": running["id"]}, None
        # The server may have acted on a call whose answer was lost, so the queued one has the same key.
        key = uuid.uuid4().hex if writes and self._connection else ""
        try:
            if not self.flush() and writes:
                raise Unreachable("Earlier writes are still being sent.")
            if to_open:
                opened = self._server.call("POST", "sessions", to_open, timeout=START_SECONDS)
                arguments, to_open = {**arguments, "session_id": opened["id"]}, None
            return self._ask("tools/call", {"name": name, "arguments": arguments}, CALL_SECONDS, key)
        except Unreachable as error:
            if not writes:
                return _result(f"{error} {AWAY}", failed=True)
            # Sent later, a turn would hold the soul's lock with nobody to finish it.
            if not self._connection or name == "start_turn":
                return _result(f"{error} This may not have been saved. Try again later.", failed=True)
            with self._lock:
                outbox.put_tool_call(self._connection, name, arguments, key, to_open)
            return _result(f"{error} {QUEUED}", failed=False)

    def flush(self) -> bool:
        """Send what is queued, and say whether that was all of it."""
        if not self._connection:
            return True
        with self._lock:
            self._news += outbox.flush(self._connection, FLUSH_SECONDS)
            return not outbox.waiting(self._connection)

    def keep_flushing(self) -> None:
        """So that a queued write does not wait for the agent's next call."""
        while True:
            time.sleep(RETRY_SECONDS)
            with suppress(ClientError, OSError):
                self.flush()

    def _ask(self, method: str, params: Json, timeout: float, key: str = "") -> Json:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"Accept": "application/json, text/event-stream"} | (
            {"Idempotency-Key": key} if key else {}
        )
        status, content = self._server.send("POST", "/mcp", request, headers, timeout)
        try:
            answer = json.loads(content)
            if "error" in answer:
                raise Refused(status, answer["error"]["message"])
            return settled(answer["result"])
        except (ValueError, KeyError, TypeError) as error:
            url = self._server.url
            raise Unreachable(f"What answers at {url} is not Soulkeep (status {status}).") from error


def _find_session(connection: Connection, tool: str, meta: Json) -> Json:
    """The notes of the person's session that a write belongs to. Refuses what a run with none may not do."""
    platform = connection.platform
    event = platform.read_call(meta)
    running = sessions.find_running(connection, event)
    has_person = running["has_person"] if running and not event else None
    if has_person is None and platform.limits_unattended_runs:
        has_person = platform.has_person(event)
    if has_person is not False:
        return running
    if tool == "start_turn":
        raise ClientError(NO_TURNS)
    if platform.limits_unattended_runs and not connection.unattended_writes:
        user = " --user" if connection.mode == "user" else ""
        raise ClientError(READ_ONLY.format(slug=connection.slug, user=user))
    return {}


def _project(connection: Connection, given: object) -> object:
    """An agent that calls this project by a short name means this one, and not its namesakes."""
    folder = connection.project_folder(str(Path.cwd())) or Path.cwd()
    name = projects.name_of(folder)
    return name if given in (None, name.rpartition("/")[2], projects.folder_name_of(folder)) else given


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _result(text: str, *, failed: bool) -> Json:
    return {"content": [_text(text)], "isError": failed}
