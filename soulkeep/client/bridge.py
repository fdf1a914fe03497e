"""Forward MCP calls to the server. While the server is down, list cached tools and queue writes."""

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
from soulkeep.client.http import ClientError, Refused, Server, Unreachable, require_final

Json = dict[str, Any]

TOOLS_CACHE = "tools.json"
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
SERVER_DOWN = "The server is away, so this cannot be read now. Go on from what you have, and try again later."
READ_ONLY = (
    "No person is in this run, so Soulkeep can only be read, and nothing was saved. Carry on without it. "
    "The owner can allow writes with `soulkeep connect {slug}{user} --unattended-writes`."
)
NO_TURNS = "No person is in this run, so its messages are not stored as the owner's. `recall` finds memories."


class Bridge:
    """Forwards tool calls. Given a connection, it caches the tool list there and uses its outbox."""

    def __init__(self, server: Server, connection: Connection | None = None) -> None:
        self._server, self._connection = server, connection
        self._listing: Json = {}
        self._notices: list[str] = []
        self._lock = threading.RLock()

    def refresh(self) -> None:
        """Fetch the server's instructions and tools. Keep the cached ones if the server is unreachable."""
        seconds = START_SECONDS if self.load_cache() else FIRST_START_SECONDS
        try:
            instructions = self._request("initialize", HELLO, seconds).get("instructions", "")
            listing = {
                "instructions": instructions,
                "tools": self._request("tools/list", {}, seconds)["tools"],
            }
        except Unreachable:
            if self._listing:
                return
            raise
        changed = listing != self._listing
        self._listing = listing
        if self._connection and changed:
            with self._lock, suppress(OSError):
                disk.write(self._connection.folder / TOOLS_CACHE, json.dumps(listing), private=True)

    def load_cache(self) -> bool:
        """Load the cached tools unless some are loaded already. Return whether there are tools to list."""
        self._listing = self._listing or self._read_cache()
        return bool(self._listing)

    def _read_cache(self) -> Json:
        with suppress(ValueError, OSError):
            if self._connection and (text := disk.read(self._connection.folder / TOOLS_CACHE)):
                return json.loads(text)
        return {}

    @property
    def instructions(self) -> str:
        return self._listing.get("instructions", "")

    def list_tools(self) -> list[Json]:
        if not self._listing:
            self.refresh()
        return self._listing["tools"]

    def call(self, name: str, arguments: Json, meta: Json | None = None) -> Json:
        """Call a tool, and append a notice for each refused queued write. `meta` is the request's `_meta`."""
        try:
            result = self._call(name, arguments, meta or {})
        except (ClientError, OSError) as error:
            result = _build_result(str(error), failed=True)
        with self._lock:
            notices, self._notices = self._notices, []
        return {**result, "content": [*result["content"], *map(_build_text_block, notices)]}

    def _call(self, name: str, arguments: Json, meta: Json) -> Json:
        tool = next((tool for tool in self.list_tools() if tool["name"] == name), None)
        writes = tool is not None and not tool["annotations"].get("readOnlyHint")
        if self._connection and tool and "project" in tool["inputSchema"]["properties"]:
            arguments = {**arguments, "project": _resolve_project(self._connection, arguments.get("project"))}
        running: Json = {}
        # A tool that is not listed can still be called, and may write.
        if self._connection and (writes or tool is None):
            running = _find_session(self._connection, name, meta)
        takes_session = tool is not None and "session_id" in tool["inputSchema"]["properties"]
        to_open = running.get("name") if takes_session and not arguments.get("session_id") else None
        if to_open and running.get("id"):
            arguments, to_open = {**arguments, "session_id": running["id"]}, None
        # The server may have run a call whose response was lost, so a queued retry reuses the key.
        key = uuid.uuid4().hex if writes and self._connection else ""
        try:
            if not self.flush() and writes:
                raise Unreachable("Earlier writes are still being sent.")
            if to_open:
                opened = self._server.call("POST", "sessions", to_open, timeout=START_SECONDS)
                arguments, to_open = {**arguments, "session_id": opened["id"]}, None
            return self._request("tools/call", {"name": name, "arguments": arguments}, CALL_SECONDS, key)
        except Unreachable as error:
            if not writes:
                return _build_result(f"{error} {SERVER_DOWN}", failed=True)
            # A queued turn would later hold the soul's lock with nobody to finish the turn.
            if not self._connection or name == "start_turn":
                return _build_result(f"{error} This may not have been saved. Try again later.", failed=True)
            with self._lock:
                outbox.put_tool_call(self._connection, name, arguments, key, to_open)
            return _build_result(f"{error} {QUEUED}", failed=False)

    def flush(self) -> bool:
        """Send the queued writes, and return whether the outbox is then empty."""
        if not self._connection:
            return True
        with self._lock:
            self._notices += outbox.flush(self._connection, FLUSH_SECONDS)
            return not outbox.list_pending(self._connection)

    def keep_flushing(self) -> None:
        """Retry the outbox forever, so that a queued write does not wait for the agent's next call."""
        while True:
            time.sleep(RETRY_SECONDS)
            with suppress(ClientError, OSError):
                self.flush()

    def _request(self, method: str, params: Json, timeout: float, key: str = "") -> Json:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"Accept": "application/json, text/event-stream"}
        if key:
            headers["Idempotency-Key"] = key
        status, content = self._server.send("POST", "/mcp", request, headers, timeout)
        try:
            answer = json.loads(content)
            if "error" in answer:
                raise Refused(status, answer["error"]["message"])
            return require_final(answer["result"])
        except (ValueError, KeyError, TypeError) as error:
            url = self._server.url
            raise Unreachable(f"What answers at {url} is not Soulkeep (status {status}).") from error


def _find_session(connection: Connection, tool: str, meta: Json) -> Json:
    """Return the state of the person's session that a write belongs to, or {} if there is none.

    Raise ClientError if the run is unattended and may not call `tool`.
    """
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


def _resolve_project(connection: Connection, given: object) -> object:
    """Resolve a missing or short project name to this project's full name. Any other name is kept."""
    folder = connection.get_project_folder(str(Path.cwd())) or Path.cwd()
    name = projects.get_name(folder)
    return name if given in (None, name.rpartition("/")[2], projects.get_folder_name(folder)) else given


def _build_text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def _build_result(text: str, *, failed: bool) -> Json:
    return {"content": [_build_text_block(text)], "isError": failed}
