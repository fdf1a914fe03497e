"""Time and peak memory of a backup and a restore at two sizes, beside a server that an agent writes to.

python -m benchmarks.backup
"""

import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import Agent, database_name, server
from tests.servers import Installation

SIZES = (2_000, 20_000)
WORDS = [f"word{number}" for number in range(5_000)]


def measure(installation: Installation, *arguments: str) -> tuple[float, float]:
    """The command's processor seconds, and its peak memory in MB."""
    command = [*installation.command, *arguments]
    with subprocess.Popen(
        command, env=installation.env, cwd=installation.folder, stdout=subprocess.DEVNULL
    ) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main() -> None:
    os.environ["SOULKEEP_EMBEDDER"] = "off"
    chance, stored, figures, writes = random.Random(0), 0, {}, 0
    with server() as installation, ThreadPoolExecutor() as pool:
        agent = Agent(installation, "Juno")
        for size in SIZES:
            agent.remember([{"text": " ".join(chance.choices(WORDS, k=200))} for _ in range(size - stored)])
            stored = size
            for name in ("backup", "restore"):
                running = pool.submit(measure, installation, name, "saved.zip", "--overwrite")
                while not running.done():
                    # Any answer but a success raises.
                    agent.call("POST", "observations", {"text": f"Note {writes}."})
                    writes += 1
                    time.sleep(0.1)
                figures[name, size] = running.result()
    print(f"{database_name()}: all {writes:,} writes beside the commands succeeded")
    for name in ("backup", "restore"):
        (seconds, small), (more_seconds, large) = (figures[name, size] for size in SIZES)
        print(
            f"{name}: {SIZES[1] // SIZES[0]} times the rows take {more_seconds / seconds:.1f} times the time"
            f" ({more_seconds:.1f} s) and {large / small:.2f} times the memory ({large:.0f} MB)"
        )


if __name__ == "__main__":
    main()
