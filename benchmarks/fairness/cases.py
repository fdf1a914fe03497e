"""What the first owner does. Each case prepares, acts inside `trial.measure`, and checks the effect."""

import random
import time
from collections.abc import Callable
from functools import partial

from benchmarks.fairness import database_files
from benchmarks.fairness.endpoints import REFUSED_WORD
from benchmarks.fairness.second_owner import Failed, call, is_embedded, wait_until
from benchmarks.fairness.trial import Trial
from benchmarks.faults.callers import Caller
from benchmarks.faults.limits import MIB, SHAPES, SOUL, large_import, upload, zipped
from benchmarks.growth import WORDS, prose

SESSIONS = 10
BATCH_MEMORIES, BATCHES = 200, 3
IMPORT_MIB = 19
MESSAGE_BYTES, REQUESTS_BYTES = 1_000_000, 140_000
DATABASE_MIB = 400
TIMEOUT_SECONDS = 600
LAST_REQUEST = "pangolin"
RARE_WORD = "zelkovarium"


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failed(otherwise)


def is_found(caller: Caller, word: str, kind: str = "") -> bool:
    route = f"memories/search?q={word}" + (f"&kind={kind}" if kind else "")
    return any(word in hit["text"] for hit in call(caller, "GET", route)["results"])


def hang_model(trial: Trial) -> None:
    route = {
        "uses": "batch",
        "untested": "yes",
        "address": f"{trial.endpoints.url}/v1",
        "model": "hangs",
        "timeout": "600",
    }
    trial.serve()
    trial.submit("/models/", route, "is saved")
    trial.measure_idle(with_jobs=True)
    with trial.measure(f"{SESSIONS} sessions, model hangs"):
        for number in range(SESSIONS):
            session = f"sessions/{call(trial.caller, 'POST', 'sessions', {})['id']}"
            message = {"role": "user", "text": f"My sister planted {RARE_WORD} number {number} in Lisbon."}
            call(trial.caller, "POST", f"{session}/messages", message)
            call(trial.caller, "POST", f"{session}/close", {})
        prompts = trial.endpoints.unanswered_prompts
        wait_until(lambda: any(RARE_WORD in prompt for prompt in prompts), "the model was asked", 60)
    waiting = [row for row in trial.caller.rows("sessions") if row["pending"] and not row["route_error"]]
    require(len(waiting) == SESSIONS, f"Only {len(waiting)} sessions still waited for the model.")


def refuse_text(trial: Trial) -> None:
    trial.serve(SOULKEEP_EMBEDDER="strict", SOULKEEP_EMBEDDER_URL=f"{trial.endpoints.url}/v1")
    trial.measure_idle(with_jobs=True)
    with trial.measure("refused text and batch"):
        for number in range(BATCHES):
            texts = [f"Shelf {number}-{n} holds {WORDS[n]}." for n in range(trial.scale(BATCH_MEMORIES))]
            texts.insert(len(texts) // 2, f"Crate {number} holds {REFUSED_WORD}.")
            call(trial.caller, "POST", "memories", [{"text": text} for text in texts])
            wait_until(partial(is_embedded, trial.caller), "the other memories were embedded", 120)
    refusals = trial.endpoints.refusals
    require(refusals["text"], "The embedder was never sent the text that it refuses.")
    require(refusals["batch"], "The embedder was never sent a batch that is too large.")
    page = trial.caller.page(f"/souls/{trial.SOUL}/memories/?refused").body
    is_alone = page.count(f"holds {REFUSED_WORD}") == BATCHES and "Shelf " not in page
    require(is_alone, "The page of refused memories does not show exactly the refused texts.")


def import_notes(trial: Trial) -> None:
    mib, shape = trial.scale(IMPORT_MIB), SHAPES["notes"]
    content = large_import(mib, shape)
    trial.serve()
    trial.measure_idle()
    with trial.measure(f"import of {mib} MiB"):
        require(upload(trial.caller, content).ok, "The upload was refused.")
        trial.submit(trial.caller.address, {"name": "Wren"}, "Wren is ready")
    token = trial.run("token", "create", "wren").strip()
    sources = {row["source"] for row in Caller(trial.site.url, token).rows("memories")}
    notes = mib * shape.files_a_mib
    require(len(sources) == notes, f"Of {notes:,} notes, {len(sources):,} arrived.")


def make_sentences(pattern: str, size: int) -> str:
    """Up to `size` bytes of different sentences, each with a name in it."""
    chance, sentences = random.Random(0), []
    while size > 200:
        name, *words = chance.choices(WORDS, k=9)
        sentences.append(pattern.format(name=name.title(), words=" ".join(words)))
        size -= len(sentences[-1])
    return "".join(sentences)


def send_large_messages(trial: Trial) -> None:
    def send(text: str) -> list[str]:
        route = f"sessions/{call(trial.caller, 'POST', 'sessions', {})['id']}/messages"
        return call(trial.caller, "POST", route, {"role": "user", "text": text})["memories"]

    plain = make_sentences("I told {name} about {words}. ", trial.scale(MESSAGE_BYTES))
    requests = make_sentences("Remember that {name} likes {words}. ", trial.scale(REQUESTS_BYTES))
    trial.serve()
    trial.measure_idle()
    with trial.measure(f"message of {len(plain) / 1000:,.0f} KB"):
        send(f"{plain}Last of all I planted {RARE_WORD}.")
        wait_until(partial(is_found, trial.caller, RARE_WORD), "its end was searchable", TIMEOUT_SECONDS)
    with trial.measure(f'{len(requests) / 1000:,.0f} KB of "remember"'):
        require(send(f"{requests}Remember that my last pet was a {LAST_REQUEST}."), "Nothing was remembered.")
        is_stored = partial(is_found, trial.caller, LAST_REQUEST, kind="fact")
        wait_until(is_stored, "its last request was stored", TIMEOUT_SECONDS)


def fill_database(trial: Trial, mib: int) -> None:
    """With a third owner's files, which are the quickest to import."""
    text, number = prose(MIB - 100).encode(), 0
    while (missing := mib - database_files.measure_mib(trial.site)) > 0:
        files = {f"playbook/{n}.md": [f"# Part {n}\n\n".encode(), text] for n in range(min(missing, 190))}
        archive = zipped({"SOUL.md": [SOUL.encode()]} | files, level=0)
        (trial.site.installation.folder / "files.zip").write_bytes(archive)
        number += 1
        trial.run("import", "files.zip", "--owner=owner2", f"--name=Archive {number}")


def erase_memory(trial: Trial) -> None:
    site, started = trial.site, time.monotonic()
    fill_database(trial, trial.scale(DATABASE_MIB))
    print(f"  filled the database in {time.monotonic() - started:.0f} s", flush=True)
    trial.serve()
    call(trial.caller, "POST", "memories", [{"text": line} for line in prose(10_000).splitlines()])
    memory = call(trial.caller, "POST", "memories", {"text": f"My doctor prescribed {RARE_WORD}."})
    wait_until(partial(is_embedded, trial.caller), "the memories were embedded", TIMEOUT_SECONDS)
    require(is_found(trial.caller, RARE_WORD), "The memory was not stored.")
    if not site.postgres:
        require(database_files.contain(site, RARE_WORD), "The words were never in the file.")
        version = database_files.read_schema_version(site)
    trial.measure_idle()
    with trial.measure(f"erasure in {database_files.measure_mib(site)} MiB"):
        trial.submit(f"/souls/{trial.SOUL}/memories/{memory['id']}/erase/", {"sure": "on"}, "Erased")
    require(not is_found(trial.caller, RARE_WORD), "The erased memory is still found.")
    if not site.postgres:
        wait_for_rewrite(trial, version)


def wait_for_rewrite(trial: Trial, version: int) -> None:
    """The server puts it off while anyone writes, so the second owner has stopped."""
    started, lock_waits = time.monotonic(), []

    def is_rewritten() -> bool:
        lock_waits.append(database_files.time_write_lock(trial.site))
        return database_files.read_schema_version(trial.site) > version

    wait_until(is_rewritten, "the file was rewritten", 300, pause=0.05)
    wait_until(lambda: not database_files.contain(trial.site, RARE_WORD), "the words left the file", 60, 2)
    print(
        f"    rewritten {time.monotonic() - started:.0f} s after the second owner stopped; "
        f"a write in that time would have waited up to {max(lock_waits):.1f} s",
        flush=True,
    )


CASES: dict[str, Callable[[Trial], None]] = {
    "model": hang_model,
    "embedder": refuse_text,
    "import": import_notes,
    "message": send_large_messages,
    "erasure": erase_memory,
}
