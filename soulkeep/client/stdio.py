"""An MCP server on standard input and output. The SDK takes a second to import, too long for Codex."""

import json
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import BinaryIO

from soulkeep import __version__
from soulkeep.client.bridge import Bridge, Json
from soulkeep.client.http import ClientError

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
# These versions have no handshake, and each request names its version.
STATELESS_VERSIONS = ("2026-07-28",)
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
SERVER_KEY = "io.modelcontextprotocol/serverInfo"
SERVER = {"name": "soulkeep", "version": __version__}
NOT_CACHED: Json = {"ttlMs": 0, "cacheScope": "private"}
# Some clients list the tools only once, so wait this long for a fresh list.
FRESH_SECONDS = 0.25

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022


class RequestError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message} | ({"data": data} if data else {})


class StdioServer:
    def __init__(self, bridge: Bridge, output: BinaryIO) -> None:
        self._bridge, self._output = bridge, output
        self._write_lock = threading.Lock()
        self._takes_notifications = False
        self._refresh_error: ClientError | None = None
        self._listed: list[Json] | None = None
        self._methods: dict[str, Callable[[Json], Json]] = {
            "initialize": self._initialize,
            "server/discover": self._discover,
            "ping": lambda params: {},
            "tools/list": self._list_tools,
            "tools/call": self._call_tool,
        }

    def start(self) -> None:
        """Load the tools. With cached tools, wait only briefly, and notify the client of later changes."""
        if not self._bridge.load_cache():
            return self._bridge.refresh()
        fetching = threading.Thread(target=self._check_for_new_tools, daemon=True)
        fetching.start()
        fetching.join(FRESH_SECONDS)
        if self._refresh_error:
            raise self._refresh_error
        return None

    def serve(self, lines: Iterable[bytes]) -> None:
        """Answer each request in a thread of its own, and return when the last has been answered."""
        running: list[threading.Thread] = []
        for line in filter(bytes.strip, lines):
            running = [thread for thread in running if thread.is_alive()]
            running.append(threading.Thread(target=self._handle, args=[line], daemon=True))
            running[-1].start()
        for thread in running:
            thread.join()

    def _check_for_new_tools(self) -> None:
        """Notify the client if the server's tools differ from the list that the client was given."""
        try:
            self._bridge.refresh()
        except ClientError as error:
            self._refresh_error = error
            return
        if self._takes_notifications and self._listed not in (None, self._bridge.list_tools()):
            self._listed = None
            self._send({"method": "notifications/tools/list_changed"})

    def _handle(self, line: bytes) -> None:
        request: Json = {}
        try:
            request = _parse(line)
            if "id" in request and "method" in request:
                self._send({"id": request["id"], "result": self._run(request)})
        except RequestError as refusal:
            self._send({"id": request.get("id"), "error": refusal.error})
        except Exception as error:
            if not isinstance(error, ClientError):
                traceback.print_exc()
            self._send({"id": request.get("id"), "error": {"code": INTERNAL_ERROR, "message": str(error)}})

    def _run(self, request: Json) -> Json:
        method, params = str(request["method"]), _get_object(request, "params")
        if method not in self._methods:
            raise RequestError(METHOD_NOT_FOUND, f"There is no method {method}. This server has only tools.")
        version = _get_object(params, "_meta").get(VERSION_KEY)
        if version is None or method == "initialize":
            return self._methods[method](params)
        if version not in STATELESS_VERSIONS:
            versions = {"supported": STATELESS_VERSIONS, "requested": version}
            raise RequestError(UNSUPPORTED_VERSION, "This server does not speak that version.", versions)
        result: Json = self._methods[method](params) | (NOT_CACHED if method == "tools/list" else {})
        return result | {"resultType": "complete", "_meta": result.get("_meta", {}) | {SERVER_KEY: SERVER}}

    def _initialize(self, params: Json) -> Json:
        self._takes_notifications = True
        asked = params.get("protocolVersion")
        return {
            "protocolVersion": asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1],
            "capabilities": {"tools": {"listChanged": True}},
            "serverInfo": SERVER,
            "instructions": self._bridge.instructions,
        }

    def _discover(self, params: Json) -> Json:
        return {
            "supportedVersions": STATELESS_VERSIONS,
            "capabilities": {"tools": {}},
            "instructions": self._bridge.instructions,
            **NOT_CACHED,
        }

    def _list_tools(self, params: Json) -> Json:
        self._listed = self._bridge.list_tools()
        return {"tools": self._listed}

    def _call_tool(self, params: Json) -> Json:
        if not isinstance(params.get("name"), str):
            raise RequestError(INVALID_PARAMS, "`name` must be the name of a tool.")
        result = self._bridge.call(
            params["name"], _get_object(params, "arguments"), _get_object(params, "_meta")
        )
        # The result may ask for a tool that the owner has switched on since the list was given.
        threading.Thread(target=self._check_for_new_tools, daemon=True).start()
        return result

    def _send(self, message: Json) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n"
        # A client that exits also closes the input, which ends this process. Windows reports EINVAL.
        with self._write_lock, suppress(OSError):
            self._output.write(line)
            self._output.flush()


def _parse(line: bytes) -> Json:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise RequestError(PARSE_ERROR, f"That line is not JSON: {error}.") from error
    if not isinstance(request, dict):
        raise RequestError(INVALID_REQUEST, "Send one JSON object on each line.")
    return request


def _get_object(holder: Json, name: str) -> Json:
    value = holder.get(name)
    if not isinstance(value, dict | None):
        raise RequestError(INVALID_PARAMS, f"`{name}` must be an object.")
    return value or {}
