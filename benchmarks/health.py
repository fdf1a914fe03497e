"""Scores the checks of wording: python -m benchmarks.health tests/serving/health/held-out.yaml

The file maps a finding's code to cases under `found` and `clean`. A case is a text, or a path and a text.
The soul is Juno, and her owner Sam.
"""

import argparse
import os
from pathlib import Path

import django
import yaml

USUAL_PATH = {"settings_in_identity": "self/identity.md"}


def is_found(code: str, case: str | list[str]) -> bool:
    from serving.health import content_checks, english, texts

    names = english.Names("Juno", ("sam",))
    path, text = (USUAL_PATH.get(code, "self/memory/note.md"), case) if isinstance(case, str) else case
    if code == "self_knowledge_in_memory":
        return any(content_checks.check_memories([(1, text, False)], names, self_space=True))
    found = content_checks.check_file(
        path, text, texts.read(text), content_checks.CheckContext(names, lambda target: target)
    )
    return any(finding.code == code for finding in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each case that was misjudged")
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    for code, cases in yaml.safe_load(arguments.path.read_text(encoding="utf-8")).items():
        missed = [case for case in cases["found"] if not is_found(code, case)]
        alarms = [case for case in cases["clean"] if is_found(code, case)]
        hits = f"{len(cases['found']) - len(missed)}/{len(cases['found'])}"
        print(f"{code:<28}found {hits:<8}false alarms {len(alarms)}/{len(cases['clean'])}")
        for case in [*missed, *alarms] if arguments.misses else ():
            print(f"  {'missed' if case in missed else 'alarm'}: {case}")


if __name__ == "__main__":
    main()
