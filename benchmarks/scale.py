"""Times search in a soul of 10,000 memories and one of 100,000: python benchmarks/scale.py locomo10.json

Each memory is a sentence of LoCoMo and one of its facts, paired at random. Process sizes need Linux.
"""

import argparse
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks import harness, locomo
from tests.servers import Installation

SMALL, LARGE = 10_000, 100_000
MEMORIES_A_SOURCE = 25
QUESTIONS = 200


def facts(conversations: list[locomo.Conversation]) -> Iterator[dict[str, str]]:
    chance, start = random.Random(0), datetime(2021, 1, 1, tzinfo=UTC)
    turns, observed = (
        [item.text for each in conversations for item in each.items[task]] for task in locomo.TASKS
    )
    sentences = [sentence for turn in turns for sentence in re.split(r"(?<=[.!?:]) ", turn)[1:]]
    for number in count():
        yield {
            "text": f"{chance.choice(observed)} {chance.choice(sentences)}",
            "occurred_at": (start + timedelta(minutes=15 * number)).isoformat(),
            "source": str(number // MEMORIES_A_SOURCE),
        }


def peak_megabytes(pid: int) -> float:
    [kibibytes] = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def restart_and_search(installation: Installation, agent: harness.Agent, question: str) -> float:
    """Once the embedder has loaded, so that the search reads the vectors too."""
    installation.stop()
    installation.serve()
    agent.disconnect()
    agent.wait_until_embedded()
    return harness.milliseconds(agent.search, question)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    conversations = locomo.load(parser.parse_args().path)
    supply = facts(conversations)
    questions = random.Random(0).sample([q.text for each in conversations for q in each.questions], QUESTIONS)
    with harness.server() as installation:
        small, large = harness.Agent(installation, "Small"), harness.Agent(installation, "Large")
        started = time.monotonic()
        small.remember(list(islice(supply, SMALL)))
        large.remember(list(islice(supply, LARGE)))
        print(f"stored in {time.monotonic() - started:.0f} s", flush=True)
        small.wait_until_embedded()
        large.wait_until_embedded()
        print(f"embedded after {time.monotonic() - started:.0f} s", flush=True)
        worker_peak = max(map(peak_megabytes, installation.workers()))
        first = restart_and_search(installation, large, questions[0])
        small.disconnect()

        # In turns, so that a busy spell on the machine slows each alike.
        times = defaultdict(list)
        for start in range(0, QUESTIONS, 20):
            turn = questions[start : start + 20]
            times["small"] += [harness.milliseconds(small.search, question) for question in turn]
            times["large"] += [harness.milliseconds(large.search, question) for question in turn]
            for question in turn:
                large.remember([next(supply)])
                times["written"].append(harness.milliseconds(large.search, question))
            large.wait_until_embedded()
        few, many, written = (median(times[name]) for name in ("small", "large", "written"))
        print(f"median of {SMALL:,}: {few:.1f} ms")
        print(f"median of {LARGE:,}: {many:.1f} ms, {many / few:.2f} times as long")
        print(f"just after a write: {written:.1f} ms, {written / many:.2f} times as long")
        print(f"first search after a restart: {first:.0f} ms, {first / many:.0f} times as long")
        print(f"peak of the server: {peak_megabytes(installation.process.pid):.0f} MB")
        print(f"peak of the worker: {worker_peak:.0f} MB")


if __name__ == "__main__":
    main()
