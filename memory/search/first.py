import re
from collections.abc import Sequence
from dataclasses import dataclass

from identity.actors import Actor
from identity.models import Soul
from inference import embedder
from memory.models import Memory
from memory.search.results import Filters, Hit, Results


@dataclass(frozen=True)
class Status:
    memories: int
    unindexed: int
    embedder: str
    model: str
    error: str


@dataclass(frozen=True)
class FileHit:
    path: str
    excerpt: str
    score: float


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def search(
    actor: Actor, soul: Soul, query: str, *, limit: int = 10, filters: Filters = Filters(), explain: bool = False
) -> Results:
    actor.require_reader(soul)
    words = _words(query)
    shares = [(len(words & _words(m.text)) / max(len(words), 1), m) for m in soul.memories.all()]
    hits = [Hit(m, share, matched=share, why={"keywords": share}) for share, m in shares if share]
    return Results(sorted(hits, key=lambda hit: -hit.score)[:limit])


def similar(soul: Soul, memories: Sequence[Memory], *, limit: int) -> dict[int, list[tuple[int, float]]]:
    everything = {m.pk: _words(m.text) for m in soul.memories.all()}
    found = {}
    for memory in memories:
        own = _words(memory.text)
        others = [(pk, len(own & w) / len(own | w)) for pk, w in everything.items() if pk != memory.pk and own & w]
        found[memory.pk] = sorted(others, key=lambda pair: -pair[1])[:limit]
    return found


def status(actor: Actor, soul: Soul) -> Status:
    actor.require_reader(soul)
    model = embedder.current()
    return Status(soul.memories.count(), 0, model.state, model.name, model.error)


def search_self(actor: Actor, soul: Soul, query: str, *, limit: int = 10) -> list[FileHit]:
    actor.require_reader(soul)
    return []
