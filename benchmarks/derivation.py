"""Measures how well descriptions are read: python benchmarks/derivation.py tests/presets/descriptions.yaml

The file is a YAML list of {text, domain, also, wishes}. `also` lists other acceptable domains, and `wishes`
maps each voice setting that the text asks for to its value, or to a list of acceptable values.
"""

import argparse
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import Any

import yaml

from presets.catalog import VOICE, builtin
from presets.derivation import Answers, Embed, derive
from presets.derivation.voice import ruled_out

MODEL = "Xenova/all-MiniLM-L6-v2"


def measure(cases: list[dict[str, Any]], embed: Embed | None) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """Hits and totals for each rate, and a line for each miss."""
    catalog = builtin()
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    misses = []

    def count(rate: str, hit: bool, detail: str = "") -> None:
        hits[rate] += hit
        totals[rate] += 1
        if detail and not hit:
            misses.append(f"{rate}: {detail}")

    for case in cases:
        text, wishes = case["text"], case.get("wishes") or {}
        # This preset leans towards no domain, so the description alone decides.
        found = derive(Answers(name="Test", preset="experimental", description=text), catalog, embed)
        domains = [catalog.domains[slug] for slug in (found.domain, found.second_domain) if slug]
        right_domain = found.domain in [case["domain"], *(case.get("also") or [])]
        count("domain", right_domain, f"{found.domain}, not {case['domain']}: {text}")
        met = []
        for setting, value in wishes.items():
            accepted = value if isinstance(value, list) else [value]
            rules = [ruled_out(domains, setting, each) for each in accepted]
            met.append(found.voice[setting] in [*accepted, *(rule.instead for rule in rules if rule)])
            count("explicit wishes", met[-1], f"{found.voice[setting]}, not {value}: {text}")
            if VOICE[setting][0] not in accepted:
                count("wishes that differ from the default", met[-1])
        if not wishes:
            neutral = all(found.voice[setting] == values[0] for setting, values in VOICE.items())
            count("no wish stays neutral", neutral, f"{' '.join(found.voice.values())}: {text}")
        count("domain and every wish", right_domain and all(met))
    return {rate: (hits[rate], totals[rate]) for rate in sorted(totals)}, misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--rules-only", action="store_true", help="do not load the embedder")
    parser.add_argument("--misses", action="store_true", help="print each description that was misread")
    arguments = parser.parse_args()
    cases = yaml.safe_load(arguments.path.read_text(encoding="utf-8"))
    readers: dict[str, Embed | None] = {"Rules alone": None}
    if not arguments.rules_only:
        from inference.local import LocalModel

        readers[f"Rules and {MODEL}"] = LocalModel(MODEL, Path.home() / ".cache/soulkeep/models").embed
    for title, embed in readers.items():
        measure(cases[:3], embed)
        started = perf_counter()
        rates, misses = measure(cases, embed)
        print(f"{title} ({(perf_counter() - started) * 1000 / len(cases):.0f} ms a description)")
        for rate, (hit, total) in rates.items():
            print(f"  {rate:<38}{hit:>3}/{total:<4}{hit / total:>5.0%}")
        for miss in misses if arguments.misses else ():
            print(f"  - {miss}")


if __name__ == "__main__":
    main()
