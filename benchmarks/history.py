"""The memory and time of importing a history in ChatGPT's format with `soulkeep import`.

python -m benchmarks.history [--image-mib 1000] [--conversations 2000]

The small export has a tenth of the conversations and no images. Time is given beyond that of an export of one
conversation, which is the command's start.
"""

import argparse
import json
import os
import random
import subprocess
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import database_name, installed
from tests.transfer.history.exports import conversation

MIB = 2**20
MAX_MEGABYTES = 500
MAX_RATIO = 15
MESSAGES = 20


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def write_export(path: Path, conversations: int, image_mib: int) -> None:
    """Write a zip whose messages have about 250 characters from the person, and 1,500 from the assistant."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 9))) for _ in range(5000)]

    def make_text(sentences: int) -> str:
        return " ".join(f"{' '.join(chance.choices(words, k=12)).capitalize()}." for _ in range(sentences))

    with zipfile.ZipFile(path, "w") as archive:
        with archive.open("conversations.json", "w", force_zip64=True) as file:
            for number in range(conversations):
                texts = (make_text(19 if turn % 2 else 3) for turn in range(MESSAGES))
                file.write(b"," if number else b"[")
                file.write(json.dumps(conversation(f"talk{number}", *texts)).encode())
            file.write(b"]")
        for number in range(image_mib):
            archive.writestr(f"file-{number}.png", chance.randbytes(MIB))


def measure(conversations: int, image_mib: int) -> Cost:
    with installed() as installation:
        installation.init()
        export, output = installation.folder / "export.zip", installation.folder / "output.json"
        write_export(export, conversations, image_mib)
        command = [*installation.command, "import", str(export), "--into", "juno", "--json"]
        started = time.perf_counter()
        with (
            output.open("w") as file,
            subprocess.Popen(command, env=installation.env, stdout=file) as process,
        ):
            _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        result = json.loads(output.read_text())
        if result.get("counts", {}).get("messages") != conversations * MESSAGES:
            raise SystemExit(f"The import did not store every message: {result.get('counts', result)}")
        cost = Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
        print(
            f"{conversations:>7,} conversations, {export.stat().st_size / 1e6:>7,.0f} MB: {seconds:.1f} s, "
            f"{cost.processor_seconds:.1f} s of processor, {cost.megabytes:.0f} MB of memory"
        )
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image-mib", type=int, default=1000)
    parser.add_argument("--conversations", type=int, default=2000)
    options = parser.parse_args()
    print(database_name())
    start, small = measure(1, 0), measure(options.conversations // 10, 0)
    large = measure(options.conversations, options.image_mib)
    ratio = (large.seconds - start.seconds) / (small.seconds - start.seconds)
    print(f"Ten times the text takes {ratio:.1f} times as long.")
    if large.megabytes >= MAX_MEGABYTES or not 0 < ratio <= MAX_RATIO:
        raise SystemExit(f"The limits are {MAX_MEGABYTES} MB of memory, and {MAX_RATIO} times as long.")


if __name__ == "__main__":
    main()
