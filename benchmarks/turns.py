"""Measures what a turn surfaces, and how long it takes: python -m benchmarks.turns

SOULKEEP_EMBEDDER=off measures keywords alone.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import mean, median
from typing import Any

import yaml

from benchmarks import harness

DATA = Path(__file__).with_name("follow_ups")
HALVES = ("tuning", "held_out")
MOST = 5


@dataclass(frozen=True)
class Case:
    kind: str
    said: tuple[str, ...]
    """An earlier message and its reply, if there was one."""
    message: str
    wanted: str = ""
    left_behind: tuple[str, ...] = ()


def load(half: str) -> tuple[list[str], list[Case]]:
    """The memories, and the cases. A plain or silent message is put first, and after another subject."""
    data = yaml.safe_load((DATA / f"{half}.yaml").read_text(encoding="utf-8"))
    threads, cases = data["threads"], []
    for thread, other in zip(threads, threads[5:] + threads[:5], strict=True):
        said, texts = tuple(thread["said"]), thread["memories"]
        cases += [Case("follow-up", said, message, texts[n]) for message, n in thread["follow_ups"].items()]
        for message, n in thread["plain"].items():
            cases.append(Case("plain", (), message, texts[n]))
            cases.append(Case("change", tuple(other["said"]), message, texts[n], tuple(other["memories"])))
    for message, thread in zip(data["silent"], cycle(threads)):
        cases += [Case("silent", (), message), Case("silent later", tuple(thread["said"]), message)]
    return [text for thread in threads for text in thread["memories"]], cases


def distractors(count: int) -> list[str]:
    parts, chance = yaml.safe_load((DATA / "distractors.yaml").read_text()), random.Random(0)
    made: dict[str, None] = {}
    while len(made) < count:
        made[
            re.sub(r"{(\w+)}", lambda slot: chance.choice(parts[slot[1]]), chance.choice(parts["forms"]))
        ] = None
    return list(made)


class Talk:
    def __init__(self, agent: harness.Agent) -> None:
        self.agent, self.route = agent, f"sessions/{agent.call('POST', 'sessions', {'project': 'b'})['id']}"
        self.turn: dict[str, Any] = {}

    def say(self, message: str) -> None:
        self.turn = self.agent.call("POST", f"{self.route}/turns", {"message": message})

    def reply(self, text: str) -> list[str]:
        """Cites nothing, as with a hook. Returns what had surfaced."""
        self.agent.call("POST", f"{self.route}/turns/{self.turn['id']}/finish", {"reply": text})
        return [memory["text"] for memory in self.turn["memories"]]


def measure(agent: harness.Agent, ids: dict[str, str], case: Case) -> Iterator[tuple[str, float]]:
    talk = Talk(agent)
    if case.said:
        talk.say(case.said[0])
        talk.reply(case.said[1])
    yield "turn ms", harness.milliseconds(talk.say, case.message)
    surfaced = talk.reply("")
    yield "search ms", harness.milliseconds(agent.search, case.message)
    if case.wanted:
        yield f"{case.kind}: surfaced", case.wanted in surfaced
        yield f"{case.kind}: memories a turn", len(surfaced)
    else:
        yield f"{case.kind}: nothing surfaced", not surfaced
    if case.kind == "follow-up":
        yield "follow-up: first", surfaced[:1] == [case.wanted]
        yield (
            f"follow-up: in a literal search's top {MOST}",
            ids[case.wanted] in agent.search(case.message)[:MOST],
        )
    if case.left_behind:
        yield "change: old subject left behind", not set(surfaced) & set(case.left_behind)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--distractors", type=int, nargs="+", default=[0, 500, 5000])
    arguments = parser.parse_args()
    with harness.server() as installation:
        for half in HALVES:
            texts, cases = load(half)
            for count in arguments.distractors:
                agent = harness.Agent(installation, f"{half} {count}")
                every = texts + distractors(count)
                ids = dict(zip(every, agent.remember([{"text": text} for text in every]), strict=True))
                agent.wait_until_embedded()
                results = defaultdict(list)
                for case in cases:
                    for name, value in measure(agent, ids, case):
                        results[name].append(value)
                turn, search = median(results.pop("turn ms")), median(results.pop("search ms"))
                print(f"\n{half}, among {len(every):,} memories")
                for name, values in sorted(results.items()):
                    print(f"  {name}: {mean(values):.2f} of {len(values)}")
                print(f"  POST turns {turn:.1f} ms, GET search {search:.1f} ms: ratio {turn / search:.2f}")


if __name__ == "__main__":
    main()
