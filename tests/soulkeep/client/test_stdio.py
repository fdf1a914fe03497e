"""The bridge's own JSON-RPC. tests/api/test_mcp.py has it with the official client."""

import io
import json
import threading

import pytest
from mcp_types import version

from soulkeep.client import stdio
from soulkeep.client.bridge import TOOLS_CACHE, Bridge
from soulkeep.client.connections import Connection
from soulkeep.client.http import Refused, Server
from tests.servers import eventually

CHANGED = {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}


class Site:
    """What the bridge sees of a server."""

    def __init__(self):
        self.names, self.status, self.awake = ["recall"], 200, threading.Event()
        self.awake.set()

    def send(self, method, path, request, headers, timeout):
        self.awake.wait()
        if self.status != 200:
            return self.status, json.dumps({"error": {"message": "That token is revoked."}}).encode()
        entry = {"annotations": {"readOnlyHint": True}, "inputSchema": {"properties": {}}}
        result = {"tools": [{"name": name, **entry} for name in self.names], "content": []}
        return 200, json.dumps({"result": result}).encode()


class Client:
    def __init__(self, connection):
        self.output = io.BytesIO()
        self.server = stdio.StdioServer(Bridge(connection.server, connection), self.output)
        self.server.start()

    @property
    def heard(self):
        return [json.loads(line) for line in self.output.getvalue().splitlines()]

    def ask(self, method, **params):
        self.server.serve([json.dumps({"id": 1, "method": method, "params": params}).encode()])
        return [message for message in self.heard if "id" in message][-1]

    def list_names(self):
        return [tool["name"] for tool in self.ask("tools/list")["result"]["tools"]]


@pytest.fixture
def site(monkeypatch):
    site = Site()
    monkeypatch.setattr(Server, "send", site.send)
    monkeypatch.setattr(stdio, "FRESH_SECONDS", 30)
    return site


@pytest.fixture
def connection(site, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    connection = Connection.load_or_build("claude-code", tmp_path, "project")
    Bridge(connection.server, connection).refresh()
    return connection


def test_it_speaks_the_versions_that_the_sdk_does(connection):
    assert stdio.HANDSHAKE_VERSIONS == version.HANDSHAKE_PROTOCOL_VERSIONS
    assert stdio.STATELESS_VERSIONS == version.MODERN_PROTOCOL_VERSIONS
    client = Client(connection)
    for asked, agreed in [("2024-11-05", "2024-11-05"), ("1999", "2025-11-25")]:
        assert client.ask("initialize", protocolVersion=asked)["result"]["protocolVersion"] == agreed


def test_the_first_list_is_the_servers_and_not_an_old_copy(site, connection):
    site.names = ["recall", "read_unprompted"]
    assert Client(connection).list_names() == site.names
    assert "read_unprompted" in (connection.folder / TOOLS_CACHE).read_text()


def test_a_slow_server_does_not_hold_up_the_list_and_its_news_follows(site, connection, monkeypatch):
    monkeypatch.setattr(stdio, "FRESH_SECONDS", 0)
    site.awake.clear()
    site.names = ["recall", "read_unprompted"]
    client = Client(connection)
    client.ask("initialize")
    assert client.list_names() == ["recall"]
    site.awake.set()
    eventually(lambda: CHANGED in client.heard)
    assert client.list_names() == site.names


def test_a_tool_that_is_switched_on_later_is_announced_after_the_next_call(site, connection):
    client = Client(connection)
    client.ask("initialize")
    client.list_names()
    site.names = ["recall", "read_unprompted"]
    client.ask("tools/call", name="recall")
    eventually(lambda: CHANGED in client.heard)
    assert client.list_names() == site.names


def test_a_revoked_token_is_reported_at_the_start_despite_a_copy(site, connection):
    site.status = 401
    with pytest.raises(Refused, match="revoked"):
        Client(connection)


def test_a_calls_meta_reaches_the_bridge(connection, monkeypatch):
    monkeypatch.setattr(Bridge, "call", lambda self, name, arguments, meta: {"content": [], "given": meta})
    answer = Client(connection).ask("tools/call", name="recall", _meta={"threadId": "7"})
    assert answer["result"]["given"] == {"threadId": "7"}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{\xff", stdio.PARSE_ERROR),
        (b"[1]", stdio.INVALID_REQUEST),
        (b'{"id": 1, "method": "resources/list"}', stdio.METHOD_NOT_FOUND),
        (b'{"id": 1, "method": "tools/call"}', stdio.INVALID_PARAMS),
        (b'{"id": 1, "method": "tools/call", "params": {"name": "a", "arguments": 1}}', stdio.INVALID_PARAMS),
        (
            json.dumps({"id": 1, "method": "ping", "params": {"_meta": {stdio.VERSION_KEY: "1"}}}).encode(),
            stdio.UNSUPPORTED_VERSION,
        ),
    ],
)
def test_a_bad_request_gets_its_error_and_a_notification_no_answer(connection, line, code):
    client = Client(connection)
    client.server.serve([line, b"\n", b'{"method": "notifications/initialized"}'])
    assert [message["error"]["code"] for message in client.heard] == [code]
    assert client.ask("ping")["result"] == {}
