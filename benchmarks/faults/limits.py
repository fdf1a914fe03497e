"""Each limit, broken under a cap on memory: `python -m benchmarks.faults.limits`."""

import io
import random
import re
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults.agents import count
from benchmarks.faults.callers import Answer, Caller
from benchmarks.faults.services import Site, arguments, conclude, site_on
from benchmarks.growth import prose
from benchmarks.harness import processor_seconds

MIB = 2**20
RATE = 200
SOUL = "# Wren\n\nI am a sparrow.\n"
ALIASES = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 40))

Case = tuple[str, str, Callable[[], Answer]]
"""What is sent, words that the refusal must hold, and the sending."""


def capped(gib: int) -> list[str]:
    return ["prlimit", f"--data={gib * 1024 * MIB}"]


def zipped(files: dict[str, list[bytes]], level: int = 6) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for name, parts in files.items():
            with archive.open(name, "w") as member:
                member.writelines(parts)
    return buffer.getvalue()


def with_entries(times: int) -> bytes:
    """A zip whose directory lists its one file `times` times."""
    whole = zipped({"a": []})
    start, end = whole.index(b"PK\1\2"), whole.index(b"PK\5\6")
    directory = whole[start:end] * times
    return (
        whole[:start] + directory + whole[end : end + 12] + len(directory).to_bytes(4, "little") + whole[-6:]
    )


def bad_files() -> Iterator[tuple[str, str, bytes]]:
    soul = {"SOUL.md": [SOUL.encode()]}
    bomb = zipped(soul | {"MEMORY.md": [bytes(MIB)] * 1100})
    yield "a zip of 1.1 GiB unpacked", "200 MiB", bomb
    yield (
        "the same, declared as 1 KiB",
        "damaged",
        bomb.replace((1100 * MIB).to_bytes(4, "little"), b"\0\4\0\0"),
    )
    yield "20,001 files", "20,000 files", zipped(soul | {f"{n}.md": [] for n in range(20_000)})
    yield "3 million files", "20,000 files", with_entries(3_000_000)
    yield "a 2 MiB SOUL.md", "1 MiB", zipped({"SOUL.md": [b"word " * (2 * MIB // 5)]})
    yield "YAML aliases, 9^39", "aliases", zipped({"SOUL.md": [f"---\n{ALIASES}---\n{SOUL}".encode()]})
    objects = [b"[", *[b"{}," * MIB] * 40, b"{}]"]
    yield "JSON of 42 million objects", "values", zipped({"card.json": objects})
    yield "the same as a vault", "values", zipped(soul | {".soulkeep/vault.json": objects})


def cases(site: Site, caller: Caller, hasty: Caller) -> Iterator[Case]:
    file, fact = {"content": "x" * (MIB + 1)}, {"text": "x" * (16 * 1024 + 1)}
    path = "self/journal/a.md"
    yield "self-file, REST", "1 MiB", partial(caller.rest, "PUT", f"files/{path}", file)
    yield "self-file, MCP", "1 MiB", partial(caller.tool, "write_file", {"path": path, **file})
    yield "self-file, editor", "1 MiB", partial(caller.page, f"/souls/soul-0/edit/{path}", file)
    yield "memory, REST", "16 KiB", partial(caller.rest, "POST", "memories", fact)
    yield "memory, MCP", "16 KiB", partial(caller.tool, "remember", fact)
    yield "2 million memories", "1,000", partial(caller.rest, "POST", "memories", [{}] * 2_000_000)
    large = {"text": "x" * 8 * MIB}
    yield "request, REST", "8 MiB", partial(caller.rest, "POST", "memories", large)
    yield "request, MCP", "8 MiB", partial(caller.tool, "remember", large)
    yield "request, page", "8 MiB", partial(caller.page, "/souls/soul-0/goals/", large)
    chunks = (bytes(MIB) for _ in range(100))
    yield "request, 100 MiB in chunks", "8 MiB", partial(caller.rest, "POST", "memories", data=chunks)
    yield "upload of 201 MiB", "200 MiB", partial(upload, caller, bytes(201 * MIB))

    def propose(number: int) -> Answer:
        change = {"path": f"playbook/{number}.md", "content": "Ask.", "base_revision": None, "reason": "Why."}
        return caller.rest("POST", "proposals", change)

    assert all(propose(number).ok for number in range(100))
    yield "proposal 101", "100", partial(propose, 100)
    while hasty.rest("GET", "goals").ok or time.time() % 60 > 55:
        pass
    yield f"request {RATE + 1} of a minute", f"{RATE} requests", partial(hasty.rest, "GET", "goals")
    for what, words, content in bad_files():
        yield f"{what}, page", words, partial(upload, caller, content)
        (site.installation.folder / "bad.zip").write_bytes(content)
        yield f"{what}, command", words, partial(imported, site)


def upload(caller: Caller, content: bytes) -> Answer:
    return caller.page("/import/", {}, files={"upload": ("agent.zip", content)})


def imported(site: Site) -> Answer:
    done = site.installation.run("import", "bad.zip", "--owner=owner0", "--name=Wren")
    return Answer(done.returncode, done.stderr)


def peak_mib(pid: int) -> int:
    """0 for a process that has ended."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) // 1024 if found else 0


def run(database: str) -> list[str]:
    faults = []
    with site_on(database) as site:
        (token, other), cookie = site.populate(2)
        site.installation.command[:0] = capped(1)
        site.installation.env["SOULKEEP_RATE_LIMIT"] = str(RATE)
        site.serve()
        caller, pid = Caller(site.url, token, cookie), site.installation.process.pid
        caller.tool("recall", {"query": "warm"})
        for what, words, send in cases(site, caller, Caller(site.url, other)):
            started, used = time.monotonic(), processor_seconds(pid)
            status, body = send()
            seconds, used = time.monotonic() - started, processor_seconds(pid) - used
            print(f"{database}, {what}: {status} in {seconds:.2f} s, server's CPU {used:.2f} s", flush=True)
            if words not in str(body) or status >= 500 or "Traceback" in str(body):
                faults.append(f"{database}, {what}: {status} {str(body)[-400:]}")
        print(f"{database}: the server's peak was {peak_mib(pid)} MiB resident")
        faults += [] if caller.rest("GET", "bootstrap").ok else [f"{database}: the server stopped answering"]
    return faults


class Shape(NamedTuple):
    folder: str
    files_a_mib: int
    mark: str
    """Put in each file. For one emoji, Python keeps the whole text in four bytes a character."""


SHAPES = {
    "files": Shape("playbook", 1, ""),
    "notes": Shape("memory", 100, ""),
    "emoji-files": Shape("playbook", 1, "🍵"),
    "emoji-notes": Shape("memory", 100, "🍵"),
}


def large_import(mib: int, shape: Shape) -> bytes:
    chars = MIB // shape.files_a_mib - 100
    lines, chance = prose(4 * MIB).splitlines(keepends=True), random.Random(0)

    def text(number: int) -> bytes:
        return (
            f"# Tea {number} {shape.mark}\n\n{''.join(chance.choices(lines, k=chars // 60))[:chars]}".encode()
        )

    files = {f"{shape.folder}/{number}.md": [text(number)] for number in range(mib * shape.files_a_mib)}
    return zipped({"SOUL.md": [SOUL.encode()]} | files, level=1)


def import_by_page(site: Site, cookie: str, content: bytes) -> tuple[str, int]:
    site.serve("--no-worker")
    caller = Caller(site.url, "", cookie)
    if (answer := caller.page("/import/", {}, files={"upload": ("agent.zip", content)}, timeout=None)).ok:
        answer = caller.page(caller.address, {"name": "Wren"}, timeout=None)
    peak = peak_mib(site.installation.process.pid)
    site.installation.stop()
    return "" if "Wren is ready" in answer.body else f"{answer.status} {answer.body[:400]}", peak


def import_by_command(site: Site, cookie: str, content: bytes) -> tuple[str, int]:
    (site.installation.folder / "large.zip").write_bytes(content)
    process = site.installation.start("import", "large.zip", "--owner=owner0", "--name=Wren").process
    peak = 0
    while process.poll() is None:
        peak = max(peak, peak_mib(process.pid))
        time.sleep(0.1)
    return site.installation.output[-2000:] or "No output." if process.returncode else "", peak


DOORS = {"page": import_by_page, "command": import_by_command}


def run_within(database: str, name: str, mib: int, doors: list[str]) -> list[str]:
    faults, shape = [], SHAPES[name]
    content = large_import(mib, shape)
    for door in doors:
        with site_on(database) as site:
            _, cookie = site.populate(1)
            site.installation.command[:0] = capped(1)
            started = time.monotonic()
            failure, peak = DOORS[door](site, cookie, content)
            outcome = failure[-400:] or f"imported, with {count(site, 'memory_memory'):,} memories"
            label = f"{database}, {name}, {mib} MiB under 1 GiB, {door}"
            print(f"{label}: {time.monotonic() - started:.0f} s, peak {peak} MiB; {outcome}", flush=True)
            if failure:
                faults.append(f"{label}: {failure}")
    return faults


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--within", choices=SHAPES, nargs="*", help="Import within the limits instead.")
    parser.add_argument("--mib", type=int, default=199, help="The size of those imports.")
    parser.add_argument("--door", choices=DOORS, nargs="+", default=list(DOORS), help="For those imports.")
    options = parser.parse_args()
    found = []
    for database in options.database:
        if options.within is None:
            found += run(database)
            continue
        for name in options.within or SHAPES:
            found += run_within(database, name, options.mib, options.door)
    conclude(found)
