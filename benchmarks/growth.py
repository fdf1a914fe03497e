"""Work at a tenth of its limit and at the limit: python benchmarks/growth.py

It times a diff, the wizard's reading of a description, an import and a cold bootstrap. Work that grows as its
input does gives a ratio of 10. The health check and an observation's write should give 1.
Set TEST_DATABASE_URL for PostgreSQL.
"""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache, partial
from typing import Any

from benchmarks import harness
from soulkeep.cli import database

MIB = 2**20
FILES = 20_000
MEMORIES = 100_000
OBSERVATIONS = 200
WORDS = [f"{start}{middle}{end}" for start in "bcdfghlmnprst" for middle in "aeiou" for end in "dklmnprst"]

Work = Callable[[], object]


def prose(chars: int, seed: int = 0) -> str:
    chance, lines = random.Random(seed), []
    while (chars := chars - len(line := " ".join(chance.choices(WORDS, k=16)) + ".\n")) >= 0:
        lines.append(line)
    return "".join(lines)


def edited(text: str) -> str:
    """With one word in 50 replaced."""
    return " ".join(word if number % 50 else "new" for number, word in enumerate(text.split(" ")))


def shuffled(text: str) -> str:
    lines = text.splitlines(keepends=True)
    return "".join(random.Random(0).sample(lines, len(lines)))


DIFFS: dict[str, Callable[[str], tuple[str, str]]] = {
    "one word in 50 changed": lambda text: (text, edited(text)),
    "the same, all on one line": lambda text: (text.replace("\n", " "), edited(text.replace("\n", " "))),
    "lines shuffled": lambda text: (text, shuffled(text)),
    "rewritten": lambda text: (text, prose(len(text), seed=1)),
    "repeated lines": lambda text: ("a\nb\n" * (len(text) // 4), "b\nb\na\nc\n" * (len(text) // 8)),
}
# Each is repeated to the length of a description, and gives the rules a match at every turn.
PHRASES = ["be funny, ", "not ", "help me write ", "i am a ", "a", "Be warm {}. ", "my , and i "]
IMPORTS: dict[str, Callable[[float], dict[str, str]]] = {
    "20,000 files": lambda share: {
        f"self/memory/note-{number}.md": prose(300, number) for number in range(int((FILES - 1) * share))
    },
    "200 MiB": lambda share: {
        f"core/part-{number}.md": f"# {number}\n\n{_nearly_a_mib()}" for number in range(int(200 * share))
    },
    "20,000 daily notes": lambda share: _daily_notes(share, partial(prose, 300)),
    "20,000 days of one line": lambda share: _daily_notes(share, lambda number: "- Nothing new.\n"),
}


def _daily_notes(share: float, text: Callable[[int], str]) -> dict[str, str]:
    days = range(int((FILES - 1) * share))
    return {f"memory/{date(1950, 1, 1) + timedelta(number)}.md": text(number) for number in days}


@cache
def _nearly_a_mib() -> str:
    return prose(MIB - 100)


def compare(name: str, sides: list[Work], rounds: int) -> None:
    """The sides take turns. The small one runs ten times a turn, so both meet as much of the noise."""
    totals = [[0.0, 0.0], [0.0, 0.0]]
    for side, repeats in [(0, 10), (1, 1)] * rounds:
        clock, processor = time.perf_counter(), time.process_time()
        for _ in range(repeats):
            sides[side]()
        totals[side][0] += (time.perf_counter() - clock) / repeats / rounds
        totals[side][1] += (time.process_time() - processor) / repeats / rounds
    (tenth, tenth_used), (whole, whole_used) = totals
    print(f"{name:48}{tenth:9.3f}{whole:9.3f}{whole / tenth:7.1f}{whole_used / tenth_used:11.1f}", flush=True)


def cases(shares: tuple[float, float], only: str) -> Iterator[tuple[str, list[Work], int]]:
    from identity import scope, transactions
    from identity.accounts import accounts
    from identity.actors import Actor
    from identity.models import Observation
    from memory.memories import indexing, memories
    from memory.models import Memory
    from presets import catalog, derivation
    from presets.derivation.suggestions import MAX_READ_CHARS
    from presets.prose import compose
    from serving import health, observation_replies
    from serving.bootstrap import bootstrap
    from textlib import diffs
    from transfer.importers import applying, archive_reader, planning

    actor = Actor(accounts.find_or_create("olive")[0])
    souls: list[Any] = []

    def take_in(files: dict[str, str]) -> None:
        tree = archive_reader.Tree(
            {path: text.encode() for path, text in {"SOUL.md": "# Juno\n", **files}.items()}
        )
        soul, outcome = applying.create(actor, planning.build_plan(tree), "Juno")
        assert not outcome.skipped, outcome.skipped
        souls.append(soul)

    def cold(soul: Any) -> None:
        transactions.invalidate_bootstraps(soul)
        bootstrap.build(actor, soul).digest  # noqa: B018

    def fill(share: float) -> Any:
        """A soul with memories and observations. In bulk, since the services would take minutes."""
        take_in({})
        soul = souls[-1]
        within = {"owner_id": soul.owner_id, "soul": soul}
        texts = [prose(200, number) for number in range(int(MEMORIES * share))]
        Memory.objects.bulk_create(
            Memory(**within, text=text, digest=indexing.compute_digest(text), version=0, active_day=0)
            for text in texts
        )
        Observation.objects.bulk_create(
            Observation(**within, text=text) for text in texts[: int(OBSERVATIONS * share)]
        )
        health.examine(actor, soul)
        return soul

    def examine(soul: Any) -> None:
        memories.remember(actor, soul, [memories.Fact(f"The time is {time.time()}.")])
        health.examine(actor, soul)

    def observe(soul: Any) -> None:
        observation_replies.observe(actor, soul, prose(200, seed=-1)).observation.delete()

    def draft(phrase: str, chars: int) -> None:
        text = "".join(map(phrase.format, range(chars)))[:chars]
        answers = derivation.Answers(name="Juno", preset="personal-assistant", description=text)
        compose(derivation.derive(answers, catalog.load_builtin()), catalog.load_builtin())

    for name, pair in DIFFS.items():
        if only in f"diff, {name}":
            yield f"diff, {name}", [partial(diffs.diff, *pair(prose(int(MIB * s)))) for s in shares], 10
    for phrase in PHRASES:
        if only in (name := f"description, {phrase!r} repeated"):
            draft(phrase, 100)
            yield name, [partial(draft, phrase, int(MAX_READ_CHARS * s)) for s in shares], 3
    with scope.owner(actor.user.pk):
        take_in({})
        if only in "store":
            filled = [fill(share) for share in shares]
            yield "store, a write and a health check", [partial(examine, soul) for soul in filled], 10
            yield "store, an observation's write", [partial(observe, soul) for soul in filled], 10
        for name, files in IMPORTS.items():
            if only in f"import, {name}":
                yield f"import, {name}", [partial(take_in, files(share)) for share in shares], 2
                yield "  its cold bootstrap", [partial(cold, soul) for soul in souls[-2:]], 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of each limit, for a shorter run")
    parser.add_argument("--only", default="", help="words in the name of a case")
    options = parser.parse_args()
    with harness.installed() as installation:
        os.environ.update(installation.env, SOULKEEP_EMBEDDER="off")
        database.set_up()
        print(f"{harness.database_name():48}  tenth s  limit s  clock  processor")
        for case in cases((options.share / 10, options.share), options.only):
            compare(*case)


if __name__ == "__main__":
    main()
