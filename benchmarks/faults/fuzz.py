"""Coverage-guided fuzzing of each parser: `python -m benchmarks.faults.fuzz`."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.faults.services import conclude

NAMES = ("frontmatter", "links", "transcript", "import")
WATCHED = ["identity", "serving", "soulkeep", "yaml", "zipfile"]


def fuzz(name: str, folder: Path, seconds: int) -> None:
    """libFuzzer ends the process, so each parser has its own."""
    import atheris
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    sys.modules.pop("zipfile", None)
    with atheris.instrument_imports(include=WATCHED, enable_loader_override=False):
        django.setup()
        from tests.parsers import PARSERS, WORDS

    check, seeds = PARSERS[name]
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word[:60]) for word in WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    bounds = [f"-max_total_time={seconds}", "-max_len=8192", "-timeout=20", "-rss_limit_mb=1024"]
    output = [f"-artifact_prefix={folder.parent}/soulkeep-{name}-", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), f"-dict={folder}/words", *bounds, *output], check)
    atheris.Fuzz()


def run(name: str, seconds: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", __spec__.name, f"--parser={name}", f"--seconds={seconds}"]
        done = subprocess.run(
            [*command, f"--inside={folder}"],
            env=os.environ | {"TMPDIR": folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    if done.returncode:
        return [f"{name}:\n{done.stdout[-5000:]}"]
    inputs = int(re.findall(r"executed_units: (\d+)", done.stdout)[-1])
    edges = int(re.findall(r"cov: (\d+)", done.stdout)[-1])
    print(f"{name}: {inputs:,} inputs in {seconds} s, {edges:,} edges, no failure", flush=True)
    return []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", choices=NAMES, nargs="+", default=NAMES)
    parser.add_argument("--seconds", type=int, default=60, help="For each parser.")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        fuzz(options.parser[0], options.inside, options.seconds)
    conclude([fault for name in options.parser for fault in run(name, options.seconds)])
