"""Schemathesis against the served OpenAPI document: `python -m benchmarks.faults.schema`."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.faults.agents import Agent
from benchmarks.faults.callers import Caller
from benchmarks.faults.services import DATABASES, conclude, site_on

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"
    "response_schema_conformance,ignored_auth,unsupported_method"
)
# Half of the generated addresses name a row that exists, where chance alone would find only 404s.
CONFIGURATION = """
[dictionaries.ids]
values = [1, 2, 3]
[dictionaries.paths]
values = ["self/identity.md", "self/goals.md", "self/journal/a.md", "index/a.md", "playbook/a.md"]
[parameters]
"path.id" = { dictionary = "ids", probability = 0.5 }
"path.turn_id" = { dictionary = "ids", probability = 0.5 }
"path.path" = { dictionary = "paths", probability = 0.5 }
"body.path" = { dictionary = "paths", probability = 0.5 }
"""


def run(database: str, examples: int, seed: int) -> list[str]:
    with site_on(database) as site:
        (token,), _ = site.populate(1)
        site.serve()
        agent = Agent(Caller(site.url, token))
        for _ in range(3):
            agent.round()
        (site.installation.folder / "schemathesis.toml").write_text(CONFIGURATION)
        command = [
            *(Path(sys.executable).with_name("st"), "run", f"{site.url}/api/schema", f"--checks={CHECKS}"),
            *(f"--header=Authorization: Bearer {token}", f"--max-examples={examples}", f"--seed={seed}"),
            *("--phases=coverage,fuzzing", "--suppress-health-check=all", "--request-timeout=60"),
        ]
        failed = subprocess.run(command, cwd=site.installation.folder).returncode
        output = site.installation.output
    faults = [f"{database}: Schemathesis found what it lists above"] if failed else []
    return faults + ([f"{database}: the server logged\n{output[-6000:]}"] if "ERROR" in output else [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=DATABASES)
    parser.add_argument("--examples", type=int, default=50, help="For each operation.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    conclude([fault for name in options.database for fault in run(name, options.examples, options.seed)])
