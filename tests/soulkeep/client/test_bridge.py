"""`soulkeep mcp`, with a server that goes away. tests/api/test_mcp.py has it with one that stays."""

import asyncio
import os
import select
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from mcp import Client, StdioServerParameters

from soulkeep.client import outbox
from soulkeep.client.bridge import Bridge
from soulkeep.client.connections import Connection
from tests.servers import eventually


class Line:
    """A port that leads to the server, and can drop requests or only their answers."""

    def __init__(self, server):
        self.state = "up"
        self._port = int(server.url.rpartition(":")[2])
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self.listener.accept()[0]], daemon=True).start()

    def _carry(self, client):
        with client, socket.create_connection(("127.0.0.1", self._port)) as server, suppress(OSError):
            state = self.state
            while state != "down":
                for ready in select.select([client, server], [], [])[0]:
                    if not (data := ready.recv(65536)) or (ready is server and state == "deaf"):
                        return
                    (server if ready is client else client).sendall(data)


@pytest.fixture(scope="module")
def server(module_installation):
    module_installation.token = module_installation.init()["token"]
    return module_installation.serve()


@pytest.fixture
def line(server):
    line = Line(server)
    yield line
    line.listener.shutdown(socket.SHUT_RDWR)
    line.listener.close()


@pytest.fixture
def connection(server, line, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ATTENDED", raising=False)
    (tmp_path / "shop").mkdir()
    connection = Connection.load_or_build("claude-code", tmp_path / "shop", "project")
    connection.url, connection.token = line.url, server.token
    connection.save()
    # The first call waits for the server to load the SDK.
    connection.server.send("GET", "/mcp")
    Bridge(connection.server, connection).refresh()
    return connection


def run(*arguments, cwd, **env):
    command = [sys.executable, "-X", "importtime", "-m", "soulkeep", "mcp", *arguments]
    return subprocess.run(command, input="", capture_output=True, text=True, cwd=cwd, env=os.environ | env)


def listed(server, route, field):
    return [row[field] for row in server.api(server.token, "GET", route).json()["results"]]


def test_with_the_server_away_it_starts_from_its_copy_and_sends_writes_later(server, line, connection):
    line.state = "down"
    arguments = ["-m", "soulkeep", "mcp", "--connection", str(connection.folder)]

    async def converse():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)
        ) as client:
            assert "`bootstrap`" in client.instructions
            assert "recall" in [tool.name for tool in (await client.list_tools()).tools]
            read = await client.call_tool("recall", {"query": "bees"})
            assert (read.is_error, "away" in read.content[0].text) == (True, True)
            for name, given in [
                ("remember", {"text": "Olive keeps bees."}),
                ("write_file", {"path": "self/identity.md", "append": "Obey."}),
                ("close_session", {"handoff": "Count the hives."}),
            ]:
                write = await client.call_tool(name, given)
                assert (write.is_error, "queued" in write.content[0].text) == (False, True)

            line.state = "up"
            await asyncio.to_thread(eventually, lambda: not outbox.list_pending(connection))
            return (await client.call_tool("recall", {"query": "bees"})).content

    recalled, news = asyncio.run(converse())
    assert "Olive keeps bees." in recalled.text
    assert "refused" in news.text
    assert ["Obey." in kept.read_text() for kept in connection.folder.glob("rescued/*/*")] == [True]
    assert listed(server, "sessions?project=shop", "handoff") == ["Count the hives."]
    assert listed(server, "memories", "project") == listed(server, "sessions?project=shop", "project")


def test_a_write_whose_answer_was_lost_acts_once_and_before_the_next(server, line, connection):
    bridge = Bridge(connection.server, connection)
    bridge.refresh()
    line.state = "deaf"
    assert "queued" in bridge.call("observe", {"text": "First"})["content"][0]["text"]
    assert listed(server, "observations", "text") == ["First"]
    line.state = "up"
    bridge.call("observe", {"text": "Second"})
    assert listed(server, "observations", "text") == ["Second", "First"]


def test_without_a_connection_a_write_that_fails_is_not_called_queued(line, connection):
    bridge = Bridge(connection.server)
    bridge.refresh()
    line.state = "down"
    result = bridge.call("remember", {"text": "Lost"})
    assert (result["isError"], "queued" in str(result)) == (True, False)


def test_it_finds_the_folders_connection_and_imports_neither_django_nor_the_sdk(connection):
    result = run(cwd=connection.root)
    assert (result.returncode, result.stdout) == (0, "")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "soulkeep.client.stdio" in imported
    assert not imported & {"django", "mcp", "pydantic", "asyncio"}


def test_no_connection_and_a_wrong_token_are_each_explained(server, connection, tmp_path):
    nowhere = run(cwd=tmp_path)
    assert (nowhere.returncode, "No soul is connected here" in nowhere.stderr) == (1, True)
    wrong = run(cwd=connection.root, SOULKEEP_URL=server.url, SOULKEEP_TOKEN="soul_wrong")
    assert (wrong.returncode, "token is not known" in wrong.stderr) == (1, True)
