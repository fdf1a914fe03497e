"""Measure the wizard's suggestions: python benchmarks/derivation.py tests/presets/jobs-held-out.yaml

The file is a YAML list of {job, fits}, where `fits` lists the specialist domains that suit the job, or of
{text, domain, also, wishes} for free answers, where `wishes` has the voice settings that the text asks for.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from presets.catalog import GENERAL, load_builtin
from presets.derivation import Answers, Embed, derive
from presets.derivation.voice import find_exclusion

MODEL = "Xenova/all-MiniLM-L6-v2"


def measure(cases: list[dict[str, Any]], embed: Embed | None) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """Hits and totals for each rate, and a line for each wrong specialist or missed wish."""
    catalog = load_builtin()
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    misses = []

    def count(rate: str, hit: bool, detail: str = "") -> None:
        hits[rate] += hit
        totals[rate] += 1
        if detail and not hit:
            misses.append(f"{rate}: {detail}")

    for case in cases:
        job, text = case.get("job", ""), case.get("text", "")
        fits = {*case.get("fits", []), *case.get("also", []), case.get("domain", GENERAL)} - {GENERAL}
        answers = Answers(name="Test", preset="personal-assistant", job=job, description=text)
        found = derive(answers, catalog, embed)
        count("no wrong specialist", found.domain in {GENERAL, *fits}, f"{found.domain}: {job or text}")
        if fits:
            count("specialist found", found.domain in fits)
        for setting, value in (case.get("wishes") or {}).items():
            accepted = value if isinstance(value, list) else [value]
            rules = [find_exclusion([catalog.domains[found.domain]], setting, each) for each in accepted]
            met = found.voice[setting] in [*accepted, *(rule.instead for rule in rules if rule)]
            count("wishes met", met, f"{found.voice[setting]}, not {value}: {text}")
    return {rate: (hits[rate], totals[rate]) for rate in sorted(totals)}, misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--rules-only", action="store_true", help="do not load the embedder")
    parser.add_argument("--misses", action="store_true", help="print each case that was misread")
    arguments = parser.parse_args()
    cases = yaml.safe_load(arguments.path.read_text(encoding="utf-8"))
    readers: dict[str, Embed | None] = {"Rules alone": None}
    if not arguments.rules_only:
        from inference.embeddings.local import LocalModel

        readers[f"Rules and {MODEL}"] = LocalModel(MODEL, Path.home() / ".cache/soulkeep/models").embed
    for title, embed in readers.items():
        rates, misses = measure(cases, embed)
        print(title)
        for rate, (hit, total) in rates.items():
            print(f"  {rate:<24}{hit:>3}/{total:<4}{hit / total:>5.0%}")
        for miss in misses if arguments.misses else ():
            print(f"  - {miss}")


if __name__ == "__main__":
    main()
