"""Measures recall@10 through sessions and the REST API: python benchmarks/recall.py PATH...

A path is LoCoMo's locomo10.json, or BEAM's folder chats/100K.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks import conversations, harness, locomo
from tests.servers import Installation


def measure_sessions(installation: Installation, path: Path) -> Iterator[list[float]]:
    for conversation in conversations.load(path):
        agent = harness.Agent(installation, conversation.name, conversation.owner)
        keys = conversations.send(agent, conversation)
        agent.wait_until_embedded()
        yield [
            conversations.measure_recall(each, agent.find(each.text), keys) for each in conversation.questions
        ]


def measure_facts(installation: Installation, path: Path, task: str) -> Iterator[list[float]]:
    for number, conversation in enumerate(locomo.load(path)):
        agent, items = harness.Agent(installation, f"{task} {number}"), conversation.items[task]
        stored = dict(zip(agent.remember([item.as_json() for item in items]), items, strict=True))
        agent.wait_until_embedded()
        yield [each.recall(stored[pk] for pk in agent.search(each.text)) for each in conversation.questions]


def report(name: str, recalls: list[list[float]]) -> None:
    every = [recall for conversation in recalls for recall in conversation]
    singly = " ".join(f"{mean(conversation):.3f}" for conversation in recalls)
    print(f"{name}: {mean(every):.3f} over {len(every)} questions; by conversation {singly}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--as-facts", action="store_true", help="store LoCoMo as facts, without sessions")
    arguments = parser.parse_args()
    for path in arguments.paths:
        with harness.server() as installation:
            if arguments.as_facts:
                for task in locomo.TASKS:
                    report(task, list(measure_facts(installation, path, task)))
            else:
                report(path.name, list(measure_sessions(installation, path)))


if __name__ == "__main__":
    main()
