"""Compare a cached bootstrap with a bare DRF view, at 1,000 and 10,000 souls: python benchmarks/bootstrap.py

Needs wrk and Linux. Set TEST_DATABASE_URL for PostgreSQL.
"""

import argparse
import operator
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple

from benchmarks import harness
from tests.servers import Installation

ROUTES = ("bare", "bootstrap")
TOKENS = 100
ROTATE_TOKENS_SCRIPT = """
local tokens, turn = {}, 0
for token in io.lines("tokens") do tokens[#tokens + 1] = token end
function request()
  turn = turn % #tokens + 1
  return wrk.format(nil, nil, {Authorization = "Bearer " .. tokens[turn]})
end
"""


class Run(NamedTuple):
    answered: int
    seconds: float
    processor_seconds: float


@contextmanager
def serving(souls: int) -> Iterator[Installation]:
    with harness.installed() as installation:
        installation.init()
        command = [sys.executable, "-m", "benchmarks.population", str(souls), str(TOKENS)]
        tokens = subprocess.check_output(command, env=installation.env, text=True)
        (installation.folder / "tokens").write_text(tokens)
        (installation.folder / "rotate.lua").write_text(ROTATE_TOKENS_SCRIPT)
        installation.command[-1] = "benchmarks.bare"
        installation.serve("--no-worker", SOULKEEP_EMBEDDER="off")
        sizes = [
            len(installation.api(token, "GET", "bootstrap").json()["prompt"]) for token in tokens.split()
        ]
        print(f"{souls:,} souls, with prompts of {median(sizes):,.0f} characters", flush=True)
        yield installation


def run_wrk(installation: Installation, route: str) -> Run:
    address = f"{installation.url}/api/v1/{route}"
    started, before = time.perf_counter(), harness.processor_seconds(installation.process.pid)
    command = ["wrk", "--threads=1", "--connections=8", "--duration=1s", "--script=rotate.lua", address]
    report = subprocess.check_output(command, cwd=installation.folder, text=True)
    used = harness.processor_seconds(installation.process.pid) - before
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(report)
    return Run(int(re.findall(r"(\d+) requests in", report)[0]), time.perf_counter() - started, used)


def compute_rates(runs: list[Run]) -> tuple[float, float]:
    """Return the requests per second over all rounds, by wall-clock time and by the server's CPU time."""
    answered, clock, processor = map(sum, zip(*runs, strict=True))
    return answered / clock, answered / processor


def format_ratio(above: list[Run], below: list[Run]) -> str:
    clock, processor = map(operator.truediv, compute_rates(above), compute_rates(below))
    return f"{clock:.2f} by the clock, {processor:.2f} by the server's processor time"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--souls", type=int, default=1000, help="in the smaller installation")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    small, large = options.souls, options.souls * 10
    runs = defaultdict(list)
    with ExitStack() as stack:
        servers = {souls: stack.enter_context(serving(souls)) for souls in (small, large)}
        cases = [(souls, route) for souls in servers for route in ROUTES]
        for souls, route in cases * 2:
            run_wrk(servers[souls], route)
        # Interleave the cases, so that other load on the machine slows all of them equally.
        for _ in range(options.rounds):
            for souls, route in random.sample(cases, len(cases)):
                runs[souls, route].append(run_wrk(servers[souls], route))
    print(harness.database_name())
    for souls in servers:
        bare, bootstrap = (compute_rates(runs[souls, route])[0] for route in ROUTES)
        print(f"{souls:,} souls: bootstrap {bootstrap:,.0f} a second, bare view {bare:,.0f}")
        ratio = format_ratio(runs[souls, "bootstrap"], runs[souls, "bare"])
        print(f"  bootstrap / bare (at least 0.6): {ratio}")
    print(f"large / small (at least 0.8): {format_ratio(runs[large, 'bootstrap'], runs[small, 'bootstrap'])}")


if __name__ == "__main__":
    main()
