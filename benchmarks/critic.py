"""How often the critic's test of support passes a paraphrase, and an unrelated citation.

Run it with the embedder on, and with SOULKEEP_EMBEDDER=off.
"""

import os
import tempfile
from pathlib import Path

import django
import yaml


def main() -> None:
    from inference import embedder
    from memory.relationship.support import Support

    print("embedder:", "ready" if embedder.current().ready(wait=True) else embedder.current().state)
    support = Support()
    for name, pairs in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text()).items():
        passed: dict[bool, list[bool]] = {True: [], False: []}
        for pair in pairs:
            describes = pair["claim"].startswith("The owner")
            for evidence in {other["evidence"] for other in pairs}:
                fault = support.fault(pair["claim"], {"it": evidence}, by_clause=describes)
                passed[evidence == pair["evidence"]].append(not fault)
        own, unrelated = (f"{sum(passed[key])} of {len(passed[key])}" for key in (True, False))
        print(f"{name}: {own} paraphrases pass, and {unrelated} unrelated citations")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DJANGO_SETTINGS_MODULE="soulkeep.settings", SOULKEEP_HOME=home)
        django.setup()
        main()
