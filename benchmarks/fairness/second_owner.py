"""The owner whose agent does ordinary things, and how long each of them takes."""

import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from benchmarks.fairness.endpoints import Endpoints
from benchmarks.faults.callers import Caller
from benchmarks.growth import prose

READS_PER_SECOND, WRITES_PER_SECOND, JOBS_PER_SECOND = 6, 3, 1
JOB_TIMEOUT_SECONDS = 180
POLL_SECONDS = 0.1
MEMORIES = 200


class Failed(Exception):
    pass


@dataclass
class Timings:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)

    def find_p99(self, kind: str) -> float:
        """By nearest rank. Infinite if nothing of this kind was finished."""
        ordered = sorted(self.seconds[kind]) or [math.inf]
        return ordered[math.ceil(0.99 * len(ordered)) - 1]


def call(caller: Caller, method: str, route: str, body: object = None) -> Any:
    answer = caller.rest(method, route, body)
    if not answer.ok:
        raise Failed(f"{method} {route.partition('?')[0]} answered {answer.status}: {str(answer.body)[:200]}")
    return answer.body


def wait_until(check: Callable[[], object], what: str, seconds: float, pause: float = 0.5) -> None:
    deadline = time.monotonic() + seconds
    while not check():
        if time.monotonic() > deadline:
            raise Failed(f"Waited {seconds:.0f} s in vain until {what}.")
        time.sleep(pause)


def is_embedded(caller: Caller) -> bool:
    status = call(caller, "GET", "status")
    if status["embedder"] in ("failed", "off"):
        raise Failed(f"The embedder is {status['embedder']}. {status['error']}")
    return status["embedder"] == "ready" and not status["unindexed"]


def repeat(act: Callable[[], None], kind: str, rate: float, timings: Timings, ends: list[float]) -> None:
    """Act on a fixed schedule until `ends[0]`, and time each act from when it was due.

    Timed from its sending, a stall of any length would be one sample, which a percentile leaves out.
    """
    started = time.monotonic()
    for number in itertools.count():
        due = started + number / rate
        time.sleep(max(0, due - time.monotonic()))
        if due > ends[0]:
            return
        try:
            act()
        except Failed as error:
            timings.errors.append(str(error))
            # Errors can be slow, and the run has failed already: do not work off the backlog.
            if ends[0] < math.inf:
                return
        timings.seconds[kind].append(time.monotonic() - due)


class SecondOwner:
    def __init__(self, caller: Caller, job_caller: Caller, endpoints: Endpoints) -> None:
        """`job_caller` is another of their souls, whose count of pending memories nothing else changes."""
        self._caller, self._job_caller, self._endpoints = caller, job_caller, endpoints
        self._numbers = itertools.count()
        self._reads = itertools.cycle([self._bootstrap, self._search])
        self._writes = itertools.cycle([self._send_message, partial(self._remember, caller)])
        self._proposed_at: dict[str, float] = {}
        call(caller, "POST", "memories", [{"text": self._make_sentence()} for _ in range(MEMORIES)])
        self._session = call(caller, "POST", "sessions", {})["id"]
        wait_until(partial(is_embedded, caller), "the first memories were embedded", JOB_TIMEOUT_SECONDS)
        # A process's first request of each kind loads code and fills caches.
        for act in (self._bootstrap, self._search, self._send_message, self._embed):
            act()

    @contextmanager
    def measure(self, *, with_jobs: bool) -> Iterator[Timings]:
        """Work for as long as the block lasts, and then wait for what was begun."""
        timings, ends = Timings(), [math.inf]
        schedules = [
            (lambda: next(self._reads)(), "read", READS_PER_SECOND),
            (lambda: next(self._writes)(), "write", WRITES_PER_SECOND),
        ]
        if with_jobs:
            schedules += [
                (self._embed, "embedding", JOBS_PER_SECOND),
                (self._propose, "proposal", JOBS_PER_SECOND),
            ]
        with ThreadPoolExecutor(len(schedules)) as threads:
            running = [threads.submit(repeat, *schedule, timings, ends) for schedule in schedules]
            try:
                yield timings
            finally:
                ends[0] = time.monotonic()
        for each in running:
            each.result()
        if with_jobs:
            timings.seconds["write"] += timings.seconds.pop("proposal")
            self._time_webhooks(timings)

    def _make_sentence(self) -> str:
        return prose(150, seed=next(self._numbers)).strip().capitalize()

    def _bootstrap(self) -> None:
        call(self._caller, "GET", "bootstrap")

    def _search(self) -> None:
        call(self._caller, "GET", f"memories/search?q={'+'.join(self._make_sentence().split()[:4])}")

    def _send_message(self) -> None:
        message = {"role": "user", "text": self._make_sentence()}
        call(self._caller, "POST", f"sessions/{self._session}/messages", message)

    def _remember(self, caller: Caller) -> None:
        call(caller, "POST", "memories", {"text": self._make_sentence()})

    def _embed(self) -> None:
        self._remember(self._job_caller)
        check = partial(is_embedded, self._job_caller)
        wait_until(check, "a memory was embedded", JOB_TIMEOUT_SECONDS, POLL_SECONDS)

    def _propose(self) -> None:
        path = f"playbook/{next(self._numbers)}.md"
        change = {"path": path, "content": "Check twice.\n", "base_revision": None, "reason": "It helps."}
        sent = time.monotonic()
        self._proposed_at[call(self._job_caller, "POST", "proposals", change)["id"]] = sent

    def _time_webhooks(self, timings: Timings) -> None:
        proposed, announced = self._proposed_at, self._endpoints.announced_at
        try:
            wait_until(
                lambda: all(key in announced for key in proposed), "each webhook came", JOB_TIMEOUT_SECONDS
            )
            # A soul may have only 100 pending.
            for key in proposed:
                call(self._job_caller, "POST", f"proposals/{key}/withdraw", {})
        except Failed as error:
            timings.errors.append(str(error))
        timings.seconds["webhook"] = [announced.get(key, math.inf) - sent for key, sent in proposed.items()]
        self._proposed_at = {}
