"""A real `soulkeep serve` in a throwaway folder, and its public API.

It runs on SQLite, or with TEST_DATABASE_URL in a throwaway database on that PostgreSQL server.
"""

import http.client
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from tests.servers import Installation, own_database

BATCH = 1000


class Agent:
    """One soul's client, on a connection that it keeps while it is busy."""

    def __init__(self, installation: Installation, name: str, owner: str = "olive") -> None:
        self._installation = installation
        self._headers = {
            "Authorization": f"Bearer {installation.init(name, owner=owner)['token']}",
            "Content-Type": "application/json",
        }
        self._connection: http.client.HTTPConnection | None = None
        self._used_at = 0.0

    def call(self, method: str, route: str, body: object = None) -> Any:
        # The server closes a connection that has been idle for five seconds.
        if not self._connection or time.monotonic() - self._used_at > 2:
            self._connection = http.client.HTTPConnection(urlsplit(self._installation.url).netloc)
        content = None if body is None else json.dumps(body)
        self._connection.request(method, f"/api/v1/{route}", content, self._headers)
        response = self._connection.getresponse()
        answer = json.load(response)
        self._used_at = time.monotonic()
        if response.status >= 400:
            raise RuntimeError(answer)
        return answer

    def remember(self, facts: list[dict[str, str]]) -> list[str]:
        batches = (facts[start : start + BATCH] for start in range(0, len(facts), BATCH))
        return [row["id"] for batch in batches for row in self.call("POST", "memories", batch)["results"]]

    def find(self, query: str) -> list[dict[str, Any]]:
        return self.call("GET", f"memories/search?{urlencode({'q': query})}")["results"]

    def search(self, query: str) -> list[str]:
        return [row["id"] for row in self.find(query)]

    def list_passages(self) -> list[dict[str, Any]]:
        passages: list[dict[str, Any]] = []
        while True:
            after = f"&after={passages[-1]['id']}" if passages else ""
            page = self.call("GET", f"memories?kind=passage&limit={BATCH}{after}")
            passages += page["results"]
            if not page["next"]:
                return passages

    def disconnect(self) -> None:
        self._connection = None

    def wait_until_embedded(self) -> None:
        while (status := self.call("GET", "status"))["unindexed"] or status["embedder"] == "loading":
            if status["embedder"] == "failed":
                raise RuntimeError(status["error"])
            time.sleep(1)


@contextmanager
def installed() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as folder, own_database() as database_url:
        installation = Installation(Path(folder), database_url)
        try:
            yield installation
        finally:
            installation.stop()


@contextmanager
def server() -> Iterator[Installation]:
    with installed() as installation:
        yield installation.serve()


def database_name() -> str:
    return "PostgreSQL" if os.getenv("TEST_DATABASE_URL") else "SQLite"


def processor_seconds(pid: int) -> float:
    """What a running process has used so far. Unlike the clock, it hardly counts the machine's other load."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000
