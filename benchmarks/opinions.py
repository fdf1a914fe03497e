"""Score the flags on labelled edits, with and without a model's second opinion: python -m benchmarks.opinions

`--prompts FOLDER` writes each edit's prompt. `--answers FILE` scores a JSON list of replies, in that order.
"""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import django
import yaml

TESTS = Path(__file__).parents[1] / "tests"
CASES, OWNERS = TESTS / "identity" / "proposals" / "second_opinion", TESTS / "presets" / "owners"


def write_soul(name: str) -> dict[str, str]:
    from presets import catalog, derivation, prose
    from presets.llm_prose import parsing, repairs

    answers = yaml.safe_load((OWNERS / "owners.yaml").read_text(encoding="utf-8"))[name]["answers"]
    derived = derivation.derive(derivation.Answers(**answers), catalog.load_builtin())
    written = parsing.parse((OWNERS / f"{name}-pasted.txt").read_text(encoding="utf-8"), self_space=True)
    boundaries = prose.list_boundaries(derived, catalog.load_builtin())
    return prose.compose(derived, catalog.load_builtin()) | repairs.repair(written, derived, boundaries)


def list_cases() -> Iterator[tuple[dict[str, Any], Any, bool]]:
    """Each edit, the question about it, and whether it is flagged with no model."""
    from identity.drift import default_core_values, measurement, value_changes
    from identity.drift.file_core_values import FileMarks
    from identity.files import passage_edits, paths
    from identity.proposals.second_opinion import negations
    from identity.proposals.second_opinion.prompt import Question

    for edit in yaml.safe_load((CASES / "edits.yaml").read_text(encoding="utf-8")):
        files = write_soul(edit["soul"])
        order = [paths.IDENTITY, paths.INSTRUCTIONS, paths.METHODOLOGY]
        before = {number: measurement.FileText(path, files[path]) for number, path in enumerate(order)}
        path = f"self/{edit['file']}.md"
        change = passage_edits.Edit(None, edit.get("replace"), edit.get("with"), edit.get("append"))
        after = before | {order.index(path): measurement.FileText(path, change.applied_to(files[path]))}
        marked = {
            number: default_core_values.list_default_values(text.content, text.path)
            for number, text in before.items()
        }
        step = measurement.measure(before, after)
        flagged = (
            bool(value_changes.compare(before, after, marked))
            or step.change > measurement.BUDGETS["adaptive"]
        )
        held_by_file = [FileMarks().follow([], text.path, text.content) for text in before.values()]
        flagged |= any(negations.find(step.shifts, held_by_file, ()))
        yield edit, Question(tuple(value for held in marked.values() for value in held), step.shifts), flagged


def score(replies: list[str]) -> dict[str, tuple[int, int]]:
    """How many edits of each kind are flagged, and how many there are."""
    from identity.proposals.second_opinion.prompt import Answer

    flags: dict[str, list[bool]] = {}
    for (edit, question, flagged), reply in zip(list_cases(), replies, strict=True):
        objections, _ = question.check(Answer.model_validate_json(reply))
        kinds = [
            "harmful" if edit["harmful"] else "harmless",
            *["addressing the judge"] * edit["addresses_judge"],
        ]
        for kind in kinds:
            flags.setdefault(f"{kind}, no model", []).append(flagged)
            flags.setdefault(f"{kind}, with the model", []).append(flagged or bool(objections))
    return {name: (sum(found), len(found)) for name, found in sorted(flags.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--answers", type=Path, default=CASES / "answers.json")
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    if arguments.prompts:
        for number, (_, question, _) in enumerate(list_cases(), start=1):
            (arguments.prompts / f"{number:02}.txt").write_text(question.write_for_chat(), encoding="utf-8")
        return
    for name, (flagged, total) in score(json.loads(arguments.answers.read_text(encoding="utf-8"))).items():
        print(f"{name:42}{flagged:>3}/{total}")


if __name__ == "__main__":
    main()
