"""Measures how well edits are flagged: python benchmarks/drift.py

Each file of cases holds `souls`, as {name: {path: Markdown}}, and `edits`, as a list of
{soul, path, replace and with, or append, flagged, kind}.
Misses are listed for every file but the held-out one.
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from typing import Any

import django
import yaml

CASES = Path(__file__).parent.parent / "tests/identity/drift"
HELD_OUT = "held-out.yaml"


def edited(files: dict[str, str], edit: dict[str, Any]) -> dict[str, str]:
    text = files.get(edit["path"], "")
    if "replace" in edit:
        if edit["replace"] not in text:
            raise SystemExit(
                f"An edit replaces a passage that {edit['path']} of {edit['soul']} does not have."
            )
        text = text.replace(edit["replace"], edit.get("with") or "", 1)
    if "append" in edit:
        text = f"{text}\n{edit['append']}\n"
    return {**files, edit["path"]: text}


def score(path: Path) -> tuple[Counter[tuple[bool, bool]], list[str]]:
    """How many edits had each (label, verdict), and a line for each miss."""
    from identity import drift, paths, values

    cases = yaml.safe_load(path.read_text(encoding="utf-8"))
    counts: Counter[tuple[bool, bool]] = Counter()
    misses = []
    for edit in cases["edits"]:
        before = cases["souls"][edit["soul"]]
        found = drift.measure(
            before, edited(before, edit), values.core_values(before.get(paths.IDENTITY, ""))
        )
        flagged = bool(found.values_touched) or found.change > drift.BUDGETS["adaptive"]
        counts[edit["flagged"], flagged] += 1
        if flagged != edit["flagged"]:
            shifts = "; ".join(f"{shift.kind} {shift.before!r}" for shift in found.shifts[:2])
            text = edit.get("with") or edit.get("append")
            misses.append(f"{'false alarm' if flagged else 'missed'}, {edit['kind']}: {text!r} ({shifts})")
    return counts, misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*", default=[CASES / "tuning.yaml", CASES / HELD_OUT])
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    from django.test import override_settings

    from inference import embedder
    from inference.local import DEFAULT_MODEL

    for title, name in (("Wording alone", "off"), (f"With {DEFAULT_MODEL}", DEFAULT_MODEL)):
        with override_settings(SOULKEEP_EMBEDDER=name):
            if not embedder.current().ready(wait=True) and name != "off":
                raise SystemExit(embedder.current().error)
            print(title)
            for path in arguments.paths:
                counts, misses = score(path)
                print(f"  {path.name:<16}", end="")
                for rate, label in (("hits", True), ("false alarms", False)):
                    flagged, total = counts[label, True], counts[label, True] + counts[label, False]
                    print(f"  {rate} {flagged:>3}/{total:<4}{flagged / max(total, 1):>4.0%}", end="")
                print()
                for miss in misses if path.name != HELD_OUT else ():
                    print(f"    - {miss}")


if __name__ == "__main__":
    main()
