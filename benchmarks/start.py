"""A second start of `serve` beside `manage.py check`, and its memory at rest: python benchmarks/start.py

Needs Linux. Set TEST_DATABASE_URL for PostgreSQL.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import requests

from benchmarks import harness
from tests.servers import Installation

ROUNDS = 5
# Long enough for every sweep but the hourly one to have run.
REST_SECONDS = 70
MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


def check(installation: Installation) -> None:
    subprocess.run([sys.executable, MANAGE, "check"], env=installation.env, check=True, capture_output=True)


def answer(installation: Installation) -> None:
    requests.get(f"{installation.serve().url}/healthz").raise_for_status()


def megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def main() -> None:
    with harness.server() as installation:
        installation.env.pop("SOULKEEP_EMBEDDER", None)
        agent = harness.Agent(installation, "Juno")
        rounds = []
        for _ in range(ROUNDS):
            installation.stop()
            rounds.append([harness.milliseconds(side, installation) for side in (check, answer)])
        checking, starting = (median(side) / 1000 for side in zip(*rounds, strict=True))
        print(f"{harness.database_name()}: first answer {starting:.2f} s, check {checking:.2f} s")
        print(f"start / check (at most 3): {median(start / check for check, start in rounds):.2f}")

        agent.remember([{"text": f"The tea is on shelf {number}."} for number in range(1000)])
        agent.wait_until_embedded()
        agent.search("Where is the tea?")
        agent.call("GET", "bootstrap")
        time.sleep(REST_SECONDS)
        server, *workers = map(megabytes, [installation.process.pid, *installation.workers()])
        print(f"at rest (under 600): {server + sum(workers):.0f} MB, of which the server {server:.0f}")


if __name__ == "__main__":
    main()
