"""Measures what a follow-up surfaces, and how long a turn takes: python -m benchmarks.follow_ups

SOULKEEP_EMBEDDER=off measures keywords alone.
"""

import argparse
import os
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
from soulkeep.cli import database
from tests.servers import eventually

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
        self.id = int(agent.call("POST", "sessions", {"project": "b"})["id"])
        self.agent, self.route = agent, f"sessions/{self.id}"
        self.turn: dict[str, Any] = {}

    def say(self, message: str) -> None:
        self.turn = self.agent.call("POST", f"{self.route}/turns", {"message": message})

    def reply(self, text: str) -> list[str]:
        """Cites nothing, as with a hook. Returns what had surfaced."""
        self.agent.call("POST", f"{self.route}/turns/{self.turn['id']}/finish", {"reply": text})
        return [memory["text"] for memory in self.turn["memories"]]


def time_services(name: str, session_id: int, message: str) -> Iterator[tuple[str, float]]:
    """The pre-pass and a search in this process, with no HTTP and no writes on either side."""
    from identity import scope
    from identity.actors import Actor
    from identity.models import Soul
    from inference.embeddings import embedder
    from memory.search.memories import search
    from serving.turns import prepass

    eventually(lambda: embedder.get_embedder().ready() or embedder.get_embedder().state == "off")
    with scope.all_owners():
        soul = Soul.objects.select_related("owner").get(name=name)
    actor = Actor(soul.owner)
    works = [
        ("pre-pass ms", lambda: prepass.run(actor, soul, message, session_id, None)),
        ("search service ms", lambda: search(actor, soul, message)),
    ]
    with scope.owner(soul.owner_id):
        # Whichever goes second finds the caches warm, so they take turns.
        for label, work in works[:: 1 if session_id % 2 else -1]:
            yield label, harness.milliseconds(work)


def measure(agent: harness.Agent, name: str, ids: dict[str, str], case: Case) -> Iterator[tuple[str, float]]:
    talk = Talk(agent)
    if case.said:
        talk.say(case.said[0])
        talk.reply(case.said[1])
    # A message that should surface nothing is often seen through at once, which would flatter the pre-pass.
    if case.wanted:
        yield from time_services(name, talk.id, case.message)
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
    parser.add_argument("--halves", nargs="+", choices=HALVES, default=HALVES)
    arguments = parser.parse_args()
    with harness.server() as installation:
        os.environ.update(installation.env)
        database.load_django()
        for half in arguments.halves:
            texts, cases = load(half)
            for count in arguments.distractors:
                agent = harness.Agent(installation, soul := f"{half} {count}")
                every = texts + distractors(count)
                ids = dict(zip(every, agent.remember([{"text": text} for text in every]), strict=True))
                agent.wait_until_embedded()
                results = defaultdict(list)
                for case in cases:
                    for name, value in measure(agent, soul, ids, case):
                        results[name].append(value)
                turn, search = median(results.pop("turn ms")), median(results.pop("search ms"))
                prepass, service = (
                    median(results.pop("pre-pass ms")),
                    median(results.pop("search service ms")),
                )
                print(f"\n{half}, among {len(every):,} memories")
                for name, values in sorted(results.items()):
                    print(f"  {name}: {mean(values):.2f} of {len(values)}")
                print(f"  pre-pass {prepass:.1f} ms, search {service:.1f} ms: ratio {prepass / service:.2f}")
                print(f"  POST turns {turn:.1f} ms, GET search {search:.1f} ms: ratio {turn / search:.2f}")


if __name__ == "__main__":
    main()
