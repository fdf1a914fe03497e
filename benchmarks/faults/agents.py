"""Agents that write everything an agent can, note what was acknowledged, and look for it afterwards."""

import sqlite3
import threading
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

import psycopg

from benchmarks.faults.callers import Answer, Caller
from benchmarks.faults.services import Site
from tests.servers import eventually

PATIENCE_SECONDS = 300


class Agent:
    """Every write holds a mark of its own, and is sent again under one key until it is answered."""

    def __init__(self, caller: Caller, pause: float = 0) -> None:
        self.caller, self.pause = caller, pause
        self.name = uuid.uuid4().hex[:8]
        self.log: list[tuple[float, float, Answer]] = []
        """When each request was sent and answered."""
        self.acknowledged = self.revision = self.rounds = 0
        self.written: dict[tuple[str, str], list[str]] = defaultdict(list)
        """Texts, by the list and the field in which they belong."""

    def _insist(self, send: Callable[[str], Answer], *allowed: int) -> Answer:
        key, deadline = uuid.uuid4().hex, time.monotonic() + PATIENCE_SECONDS
        while True:
            time.sleep(self.pause)
            sent = time.monotonic()
            answer = send(key)
            self.log.append((sent, time.monotonic(), answer._replace(body=None) if answer.ok else answer))
            if answer.ok or answer.status in allowed:
                self.acknowledged += answer.ok
                return answer
            assert answer.later and time.monotonic() < deadline, answer
            time.sleep(0.3)

    def _post(self, route: str, body: dict[str, Any], *allowed: int) -> Answer:
        return self._insist(lambda key: self.caller.rest("POST", route, body, key), *allowed)

    def _add(self, route: str, field: str, text: str, **rest: Any) -> Any:
        answer = self._post(route, {field: text, **rest})
        self.written[route, field].append(text)
        return answer.body

    def round(self) -> None:
        self.rounds += 1
        mark = f"{self.name}-{self.rounds}"
        self._write_file(mark)
        self._add("goals", "title", f"Goal {mark}", status="done")
        memory = self._add("memories", "text", f"The tea of {mark} is on the top shelf.")
        self._insist(lambda key: self.caller.tool("observe", {"text": f"I noticed {mark}."}, key))
        self.written["observations", "text"].append(f"I noticed {mark}.")
        change = {"path": f"playbook/{mark}.md", "content": "Check twice.\n", "base_revision": None}
        proposal = self._add("proposals", "reason", f"Because of {mark}.", **change)
        self._post(f"proposals/{proposal['id']}/withdraw", {})
        self._converse(mark, memory["id"])

    def _write_file(self, mark: str) -> None:
        """A PUT has no key. Its base revision makes a repeat stale, and the agent then reads the file."""
        route, body = f"files/self/journal/{self.name}.md", {"content": f"Round {mark}.\n"}
        based = body | {"base_revision": self.revision or None}
        if not self._insist(lambda _: self.caller.rest("PUT", route, based), 409).ok:
            assert self._insist(lambda _: self.caller.rest("GET", route)).body["content"] == body["content"]
        self.revision += 1

    def _converse(self, mark: str, memory_id: str) -> None:
        session = f"sessions/{self._add('sessions', 'project', mark)['id']}"
        self._add(f"{session}/messages", "text", f"My sister lives in Lisbon, at {mark}.", role="user")
        question = f"Where is the tea of {mark}?"
        # While another agent's turn runs, the message is stored and the turn refused.
        turn = self._post(f"{session}/turns", {"message": question, "by_hook": self.rounds % 2 == 0}, 409)
        said = self.written[f"{session}/messages", "text"]
        said.append(question)
        if turn.ok:
            self._post(f"{session}/turns/{turn.body['id']}/finish", {"reply": mark, "cited": [memory_id]})
            said.append(mark)
        closed = self._post(f"{session}/close", {"handoff": mark, "goals": [{"title": f"After {mark}"}]})
        assert not closed.body["refused_goals"], closed
        self.written["goals", "title"].append(f"After {mark}")


@contextmanager
def working(agents: list[Agent]) -> Iterator[None]:
    """The agents start together, and each finishes its round when the block ends."""
    stop = threading.Event()

    def work(agent: Agent) -> None:
        while not stop.is_set():
            agent.round()

    with ThreadPoolExecutor(len(agents)) as threads:
        running = [threads.submit(work, agent) for agent in agents]
        try:
            yield
        finally:
            stop.set()
    for each in running:
        each.result()


def wait_for_writes(agents: list[Agent]) -> None:
    before = [agent.acknowledged for agent in agents]
    eventually(lambda: all(a.acknowledged > n for a, n in zip(agents, before, strict=True)), PATIENCE_SECONDS)


def wait_for_jobs(site: Site) -> None:
    """Until the worker reads another session, which shows that it is at work."""

    def read() -> int:
        time.sleep(0.2)
        return count(site, "memory_session WHERE read_through > 0")

    before = read()
    eventually(lambda: read() > before, PATIENCE_SECONDS)


def statuses(agents: list[Agent]) -> dict[int, int]:
    return dict(sorted(Counter(answer.status for agent in agents for *_, answer in agent.log).items()))


def audit(agents: list[Agent]) -> list[str]:
    """Each acknowledged write that is not there exactly once."""
    faults = []
    lists: dict[tuple[str, str], Counter[str]] = {}
    for agent in agents:
        for (route, field), texts in agent.written.items():
            if (place := (agent.caller.token, route)) not in lists:
                lists[place] = Counter(row[field] for row in agent.caller.rows(route))
            found = lists[place]
            faults += [f"{route} holds {text!r} {found[text]} times" for text in texts if found[text] != 1]
        file = agent.caller.rest("GET", f"files/self/journal/{agent.name}.md").body
        if file["revision"] != agent.revision:
            faults.append(f"{agent.revision} writes made {file['revision']} revisions")
    return faults


def audit_jobs(site: Site, agents: list[Agent]) -> list[str]:
    """Wait for the background work, and give whatever of it was not done exactly once."""
    for caller in {agent.caller.token: agent.caller for agent in agents}.values():

        def finished(caller: Caller = caller) -> bool:
            time.sleep(0.5)
            unread = any(session["pending"] for session in caller.rows("sessions"))
            return not unread and not caller.rest("GET", "status").body["unindexed"]

        eventually(finished, PATIENCE_SECONDS)
    wrong = {
        "memories without exactly one vector": "memory_memory AS m"
        " WHERE (SELECT count(*) FROM memory_embedding WHERE memory_id = m.id) <> 1",
        "sessions without exactly one extracted fact": "memory_session AS s"
        " WHERE (SELECT count(*) FROM memory_memory WHERE session_id = s.id AND kind = 'fact') <> 1",
        "messages without exactly one passage": "memory_message AS m"
        " WHERE (SELECT count(*) FROM memory_memory WHERE message_id = m.id AND kind = 'passage') <> 1",
        "sessions without a summary": "memory_session WHERE summary = ''",
        "messages with two turns": "memory_message AS m"
        " WHERE (SELECT count(*) FROM serving_turn WHERE message_id = m.id) > 1",
    }
    counts = {what: count(site, rows) for what, rows in wrong.items()}
    return [f"{number} {what}" for what, number in counts.items() if number]


def count(site: Site, rows: str) -> int:
    """In the database itself, and past row-level security."""
    with closing(
        psycopg.connect(f"{site.postgres.superuser_url}/soulkeep")
        if site.postgres
        else sqlite3.connect(site.installation.home / "soulkeep.sqlite3", timeout=30)
    ) as connection:
        return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
