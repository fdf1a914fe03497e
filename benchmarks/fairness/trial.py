"""One case's installation, its two owners, and the comparison with the idle timings."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.fairness.endpoints import Endpoints
from benchmarks.fairness.second_owner import Failed, SecondOwner, Timings
from benchmarks.faults.callers import Caller
from benchmarks.faults.people import OWNERS
from benchmarks.faults.services import Site

MAX_RATIO = 10
MAX_IDLE_SECONDS = 1
AFTERMATH_SECONDS = 5


def compare(idle: Timings, busy: Timings) -> tuple[list[str], list[str]]:
    """A line of figures for each kind of work, and the faults."""
    lines = []
    faults = [f"{times} x {error}" for error, times in Counter(idle.errors + busy.errors).items()]
    for kind in sorted(idle.seconds):
        before, during = idle.find_p99(kind), busy.find_p99(kind)
        ratio = during / before
        lines.append(
            f"{kind:<9} p99 {before * 1000:>6,.0f} ms idle, {during * 1000:>6,.0f} ms meanwhile: "
            f"ratio {ratio:>5.1f}, of {len(busy.seconds[kind]):,} samples"
        )
        if kind in ("read", "write") and before > MAX_IDLE_SECONDS:
            faults.append(f"An idle {kind} took {before:.1f} s: the machine is too busy to compare.")
        elif ratio > MAX_RATIO:
            faults.append(f"The p99 of a {kind} was {ratio:.1f} times its idle one.")
    return lines, faults


class Trial:
    SOUL = "soul-0"

    def __init__(self, site: Site, endpoints: Endpoints, size: float, seconds: float) -> None:
        self.site, self.endpoints = site, endpoints
        self._size, self._seconds = size, seconds
        self.faults: list[str] = []
        tokens, cookie = site.populate(OWNERS + 2)
        self.caller = Caller(site.url, tokens[0], cookie)
        """The first owner, who is an admin."""
        self._second_callers = Caller(site.url, tokens[1]), Caller(site.url, tokens[1 + OWNERS])

    def scale(self, full_size: int) -> int:
        return math.ceil(full_size * self._size)

    def serve(self, **settings: str) -> None:
        self.site.installation.env |= settings
        self.site.serve()
        self.submit("/admin/identity/webhook/", {"address": f"{self.endpoints.url}/webhook"}, "Saved")
        self._second_owner = SecondOwner(*self._second_callers, self.endpoints)

    def submit(self, path: str, fields: dict[str, str], expected: str) -> None:
        """Send a form as the first owner."""
        status, text = self.caller.page(path, fields, timeout=None)
        if expected not in text:
            raise Failed(f"{path} answered {status} without “{expected}”: {text[:600]}")

    def run(self, *arguments: str) -> str:
        done = self.site.installation.run(*arguments)
        if done.returncode:
            raise Failed(f"soulkeep {arguments[0]} failed: {done.stderr[-600:]}")
        return done.stdout

    def measure_idle(self, *, with_jobs: bool = False) -> None:
        self._with_jobs = with_jobs
        with self._second_owner.measure(with_jobs=with_jobs) as self._idle:
            time.sleep(self._seconds)

    @contextmanager
    def measure(self, label: str) -> Iterator[None]:
        """Time the second owner during the block and the jobs that follow, at least as long as when idle."""
        with self._second_owner.measure(with_jobs=self._with_jobs) as busy:
            started = time.monotonic()
            try:
                yield
            except Failed as error:
                self.faults.append(f"{label}, first owner: {error}")
            seconds = time.monotonic() - started
            time.sleep(max(AFTERMATH_SECONDS, self._seconds - seconds))
        lines, faults = compare(self._idle, busy)
        print(f"  {label}: took {seconds:.1f} s; {len(busy.errors)} errors", *lines, sep="\n    ", flush=True)
        self.faults += [f"{label}: {fault}" for fault in faults]
