"""Keyword search over a soul's self-files. The files are few, so each search reads them, with no index."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from identity.actors import Actor
from identity.files import files, paths
from identity.models import Soul
from memory.search.keywords import Keywords
from memory.search.memories import validate_query
from textlib import chunks

Source = TypeVar("Source")


@dataclass(frozen=True)
class FileHit:
    path: str
    excerpt: str
    score: float


class Text(NamedTuple, Generic[Source]):
    source: Source
    name: str
    """Words that count for each chunk of the content."""
    content: str


def search_self(actor: Actor, soul: Soul, query: str, *, limit: int = 10) -> list[FileHit]:
    """Return the best files first, each with its best chunk."""
    texts = (
        Text(paths.get_display_path(file.path, soul.self_space), paths.get_stem(file.path), file.content)
        for file in files.list_in_use(actor, soul).select_related("head").order_by("key")
        if not paths.is_about_owner(file.path) and file.key != paths.DERIVATION
    )
    return [FileHit(*match) for match in rank_texts(texts, query, limit)]


def rank_texts(texts: Iterable[Text[Source]], query: str, limit: int) -> list[tuple[Source, str, float]]:
    """Return the sources of the best texts first, each with its best chunk and that chunk's score."""
    query = validate_query(query, limit)
    keywords, excerpts = Keywords(), list[tuple[Source, str]]()
    for text in texts:
        for chunk in chunks.split(text.content):
            keywords.put(len(excerpts), f"{text.name} {chunk}")
            excerpts.append((text.source, chunk))
    if not excerpts:
        return []
    scores = keywords.match(query).direct
    best: dict[Source, tuple[Source, str, float]] = {}
    for row in (-scores).argsort(kind="stable")[: (scores > 0).sum()]:
        source, excerpt = excerpts[row]
        best.setdefault(source, (source, excerpt, float(scores[row])))
    return list(best.values())[:limit]
