"""Measures recall@10 on LoCoMo through the REST API: python benchmarks/recall.py locomo10.json"""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks import harness, locomo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    conversations = locomo.load(parser.parse_args().path)
    with harness.server() as installation:
        for task in locomo.TASKS:
            recalls = []
            for number, conversation in enumerate(conversations):
                agent, items = harness.Agent(installation, f"{task} {number}"), conversation.items[task]
                stored = dict(zip(agent.remember([item.as_json() for item in items]), items, strict=True))
                agent.wait_until_embedded()
                recalls.append(
                    [
                        each.recall(stored[pk] for pk in agent.search(each.text))
                        for each in conversation.questions
                    ]
                )
            every = [recall for conversation in recalls for recall in conversation]
            singly = " ".join(f"{mean(conversation):.3f}" for conversation in recalls)
            print(f"{task}: {mean(every):.3f} over {len(every)} questions; by conversation {singly}")


if __name__ == "__main__":
    main()
