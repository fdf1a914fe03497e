"""Times search over HTTP beside mem0's in process: python benchmarks/speed.py locomo10.json

Set TEST_DATABASE_URL to the PostgreSQL server that both are to use. mem0 comes with the `mem0` extra.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

from benchmarks import conversations, harness
from tests.servers import Installation, own_database

# The two take turns, so that a busy spell on the machine slows both.
QUESTIONS_A_TURN = 20


def ask(mem0: subprocess.Popen[str], **request: object) -> Any:
    assert mem0.stdin and mem0.stdout
    print(json.dumps(request), file=mem0.stdin, flush=True)
    return json.loads(mem0.stdout.readline() or sys.exit("mem0 stopped. Is it installed? See --mem0-python."))


def compare(path: Path, installation: Installation, mem0: subprocess.Popen[str]) -> None:
    loaded = []
    for number, conversation in enumerate(conversations.load(path)):
        name, agent = f"soul_{number}", harness.Agent(installation, conversation.name, conversation.owner)
        keys, passages = conversations.send(agent, conversation), agent.list_passages()
        ids = ask(mem0, store=name, add=[passage["text"] for passage in passages])["ids"]
        agent.wait_until_embedded()
        loaded.append((name, agent, conversation.questions, keys, dict(zip(ids, passages, strict=True))))

    ours, theirs, recalls = [], [], []
    for name, agent, questions, keys, stored in loaded:
        for start in range(0, len(questions), QUESTIONS_A_TURN):
            turn = questions[start : start + QUESTIONS_A_TURN]
            ours += [harness.milliseconds(agent.search, question.text) for question in turn]
            for question in turn:
                answer = ask(mem0, store=name, search=question.text)
                theirs.append(answer["milliseconds"])
                recalls.append(conversations.measure_recall(question, map(stored.get, answer["ids"]), keys))
    own = [
        conversations.measure_recall(question, agent.find(question.text), keys)
        for _, agent, questions, keys, _ in loaded
        for question in questions
    ]
    for who, times in (("Soulkeep over HTTP", ours), ("mem0 in process", theirs)):
        print(f"{who}: median {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
    print(f"ratio {median(ours) / median(theirs):.2f}")
    print(f"recall@10 {mean(own):.3f}, and mem0's {mean(recalls):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument(
        "--mem0-python", default=sys.executable, help="a Python that has mem0, if not this one"
    )
    arguments = parser.parse_args()
    if not os.getenv("TEST_DATABASE_URL"):
        parser.error("set TEST_DATABASE_URL to a PostgreSQL server with pgvector")
    with harness.server() as installation, own_database() as database_url:
        command = [arguments.mem0_python, "-m", "benchmarks.mem0_side", database_url]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=Path(__file__).parent.parent, text=True, **pipes) as mem0:
            compare(arguments.path, installation, mem0)


if __name__ == "__main__":
    main()
