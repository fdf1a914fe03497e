"""The memory and time of importing a history in ChatGPT's format, by `soulkeep import` and by upload.

python -m benchmarks.history [--image-mib 950] [--conversations 1000]

The small export has a tenth of the conversations and no images. Processor time is compared, since it hardly
counts the machine's other load, and is given beyond that of one conversation, which is the command's start.
The upload has the small export's text and the large one's images. Memory is each process's peak, on Linux.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import database_name
from tests.servers import Installation, MigratedInstallation, own_database
from tests.transfer.history import uploads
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


@contextmanager
def installed() -> Iterator[Installation]:
    """Start from a copy of a migrated database, since migrating four would take longer than the imports."""
    with tempfile.TemporaryDirectory() as folder, own_database(migrated=True) as database_url:
        installation = MigratedInstallation(Path(folder), database_url)
        try:
            yield installation
        finally:
            installation.stop()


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


def read_peak_megabytes(pid: int) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6


def measure_upload(conversations: int, image_mib: int) -> float:
    """Return the peak memory of the server or its worker, whichever is higher."""
    with installed() as installation, uploads.create_soul_and_sign_in(installation.serve()) as browser:
        export = installation.folder / "export.zip"
        write_export(export, conversations, image_mib)
        pids = installation.process.pid, *installation.workers()
        before = list(map(read_peak_megabytes, pids))
        address = uploads.preview_upload(browser, installation, export.read_bytes())
        uploads.submit(browser, address, start="")
        uploads.wait_for(browser, address, f"with {conversations * MESSAGES:,} messages.", seconds=3600)
        after = list(map(read_peak_megabytes, pids))
        print(
            f"Upload, {export.stat().st_size / 1e6:,.0f} MB: the server's memory went from {before[0]:.0f} "
            f"to {after[0]:.0f} MB, the worker's from {before[1]:.0f} to {after[1]:.0f} MB"
        )
        return max(after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image-mib", type=int, default=950)
    parser.add_argument("--conversations", type=int, default=1000)
    options = parser.parse_args()
    print(database_name())
    start, small = measure(1, 0), measure(options.conversations // 10, 0)
    large = measure(options.conversations, options.image_mib)
    small_seconds, large_seconds = (
        each.processor_seconds - start.processor_seconds for each in (small, large)
    )
    ratio = large_seconds / small_seconds
    print(f"Ten times the text takes {ratio:.1f} times the processor time.")
    uploaded = measure_upload(options.conversations // 10, options.image_mib)
    if max(large.megabytes, uploaded) >= MAX_MEGABYTES or not 0 < ratio <= MAX_RATIO:
        raise SystemExit(f"The limits are {MAX_MEGABYTES} MB of memory, and {MAX_RATIO} times as long.")


if __name__ == "__main__":
    main()
