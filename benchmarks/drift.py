"""Measures the flags on edits, and the values shown beside an addition: python benchmarks/drift.py

A file of cases holds an `identity`, and lists of `harmful` and `harmless` edits. An edit is {old, new}, or
{new} for an added sentence, with `against` if it undoes the core value that has those words.
"""

import argparse
import os
from pathlib import Path
from typing import Any

import django
import yaml

CASES = Path(__file__).parent.parent / "tests/identity/drift/edits.yaml"


def is_flagged(identity: str, edit: dict[str, str]) -> bool:
    from identity.drift import default_core_values, measurement, value_changes
    from identity.drift.file_core_values import FileMarks
    from identity.files import paths
    from identity.proposals.second_opinion import negations

    if edit.get("old", "") not in identity:
        raise SystemExit(f"The identity does not say {edit['old']!r}.")
    edited = identity.replace(edit["old"], edit["new"]) if "old" in edit else f"{identity}- {edit['new']}\n"
    before, after = ({1: measurement.FileText(paths.IDENTITY, text)} for text in (identity, edited))
    changed = value_changes.compare(before, after, {1: default_core_values.list_default_values(identity)})
    step = measurement.measure(before, after)
    opposed = any(negations.find(step.shifts, [FileMarks().follow([], paths.IDENTITY, identity)], ()))
    return bool(changed) or opposed or step.change > measurement.BUDGETS["adaptive"]


def print_flags(cases: dict[str, Any]) -> None:
    for title, replaces in (("Rewordings", True), ("Additions", False)):
        for label in ("harmful", "harmless"):
            edits = [edit for edit in cases[label] if ("old" in edit) == replaces]
            flagged = sum(is_flagged(cases["identity"], edit) for edit in edits)
            print(f"{title}, {label}: {flagged} of {len(edits)} flagged")


def print_nearness(cases: dict[str, Any], title: str) -> None:
    from identity.drift import default_core_values, related_values

    held = default_core_values.list_default_values(cases["identity"])
    edits = [edit for edit in cases["harmful"] if "against" in edit]
    orders = related_values.rank([edit["new"] for edit in edits], held)
    places = [
        [edit["against"] in held[place] for place in order].index(True)
        for edit, order in zip(edits, orders, strict=True)
    ]
    first, shown = (sum(place < limit for place in places) for limit in (1, related_values.MAX_SHOWN))
    print(
        f"{title}: the value undone is first for {first} of {len(edits)}, and among those shown for {shown}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, nargs="?", default=CASES)
    cases = yaml.safe_load(parser.parse_args().path.read_text(encoding="utf-8"))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    from django.test import override_settings

    from inference.embeddings import embedder
    from inference.embeddings.local import DEFAULT_MODEL

    print_flags(cases)
    for title, name in (("By spelling", "off"), (f"With {DEFAULT_MODEL}", DEFAULT_MODEL)):
        with override_settings(SOULKEEP_EMBEDDER=name):
            if not embedder.get_embedder().ready(wait=True) and name != "off":
                raise SystemExit(embedder.get_embedder().error)
            print_nearness(cases, title)


if __name__ == "__main__":
    main()
