"""Measures whether a turn surfaces the later of two statements: python -m benchmarks.changed_facts

All cases of a half share one soul, so each has the others to be confused with.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks import conversations, harness, turns

DATA = Path(__file__).with_name("changed_facts")
DATES = ("2025-01-15T12:00:00Z", "2025-11-15T12:00:00Z")


def load(half: str) -> list[list[str]]:
    return list(yaml.safe_load((DATA / f"{half}.yaml").read_text(encoding="utf-8")))


def measure(agent: harness.Agent, cases: list[list[str]]) -> Iterator[tuple[str, float]]:
    said = [
        [{"key": "said", "role": "user", "text": case[place], "occurred_at": date}]
        for place, date in enumerate(DATES)
        for case in cases
    ]
    conversations.send(agent, conversations.Conversation("changes", "olive", said, []))
    agent.wait_until_embedded()
    for number, (earlier, later, question) in enumerate(cases):
        texts = [memory["text"] for memory in turns.take_turn(agent, str(number), question)]
        yield "the later surfaces", later in texts
        yield "the later is first", texts[:1] == [later]
        yield "only the earlier surfaces", earlier in texts and later not in texts
        yield "other memories a turn", len(set(texts) - {earlier, later})


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with harness.server() as installation:
        for half in turns.HALVES:
            results = defaultdict(list)
            for name, value in measure(harness.Agent(installation, half), load(half)):
                results[name].append(value)
            turns.print_means(half, results)


if __name__ == "__main__":
    main()
