"""Measures what turns surface from whole conversations: python -m benchmarks.turns PATH

PATH is LoCoMo's file or BEAM's folder of chats.
Each conversation's questions are sent as turns, shuffled among prompts that have nothing to do with it.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import conversations, harness
from benchmarks.conversations import Conversation
from benchmarks.locomo import Question

UNRELATED = Path(__file__).with_name("unrelated")
HALVES = ("tuning", "held_out")
REPLY = "I have looked into that, and here is my answer."


def take_turn(agent: harness.Agent, session_key: str, message: str) -> list[dict[str, Any]]:
    """The memories that surface. Turns with one `session_key` share a session."""
    route = f"sessions/{agent.call('POST', 'sessions', {'key': session_key})['id']}/turns"
    turn = agent.call("POST", route, {"message": message})
    agent.call("POST", f"{route}/{turn['id']}/finish", {"reply": REPLY})
    return list(turn["memories"])


def measure(
    agent: harness.Agent, conversation: Conversation, prompts: list[str], one_session: bool
) -> Iterator[tuple[str, float]]:
    keys = conversations.send(agent, conversation)
    agent.wait_until_embedded()
    by_user = [m["key"] for session in conversation.sessions for m in session if m["role"] == "user"]
    asked = conversation.questions + [Question(prompt, frozenset()) for prompt in prompts]
    random.Random(0).shuffle(asked)
    for number, question in enumerate(asked):
        memories = take_turn(agent, "all" if one_session else str(number), question.text)
        found, evidence = {keys.get(memory["message"]) for memory in memories}, question.evidence
        if not evidence:
            yield "unrelated prompts that surface anything", bool(memories)
            continue
        yield "evidence surfaced", conversations.measure_recall(question, memories, keys)
        yield "memories a question", len(memories)
        if len(evidence) == 2 and evidence.issubset(by_user):
            earlier, later = sorted(evidence, key=by_user.index)
            yield "of an earlier and a later message, both surface", evidence <= found
            yield (
                "of an earlier and a later message, only the earlier",
                earlier in found and later not in found,
            )


def print_means(title: str, results: dict[str, list[float]]) -> None:
    print(title)
    for name, values in sorted(results.items()):
        print(f"  {name}: {mean(values):.3f} of {len(values)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--prompts", choices=HALVES, default="held_out")
    parser.add_argument("--one-session", action="store_true", help="and not a session for each turn")
    arguments = parser.parse_args()
    prompts = (UNRELATED / f"{arguments.prompts}.txt").read_text(encoding="utf-8").splitlines()
    every = defaultdict(list)
    with harness.server() as installation:
        for number, conversation in enumerate(conversations.load(arguments.path)):
            agent = harness.Agent(installation, f"Soul {number}", conversation.owner)
            results = defaultdict(list)
            for name, value in measure(agent, conversation, prompts, arguments.one_session):
                results[name].append(value)
                every[name].append(value)
            print_means(conversation.name, results)
    print_means("all", every)


if __name__ == "__main__":
    main()
