"""Keyword search over a soul's self-files. The files are few, so each search reads them, with no index."""

from dataclasses import dataclass

from identity.actors import Actor
from identity.files import files, paths
from identity.models import Soul
from memory.search.keywords import Keywords
from memory.search.memories import validate_query
from textlib import chunks


@dataclass(frozen=True)
class FileHit:
    path: str
    excerpt: str
    score: float


def search_self(actor: Actor, soul: Soul, query: str, *, limit: int = 10) -> list[FileHit]:
    """Return the best files first, each with its best chunk."""
    served = files.list_in_use(actor, soul).select_related("head").order_by("key")
    query = validate_query(query, limit)
    keywords, excerpts = Keywords(), list[tuple[str, str]]()
    for file in served:
        if paths.is_about_owner(file.path) or file.key == paths.DERIVATION:
            continue
        for chunk in chunks.split(file.content):
            keywords.put(len(excerpts), f"{paths.get_stem(file.path)} {chunk}")
            excerpts.append((paths.get_display_path(file.path, soul.self_space), chunk))
    if not excerpts:
        return []
    scores = keywords.match(query).direct
    best: dict[str, FileHit] = {}
    for row in (-scores).argsort(kind="stable")[: (scores > 0).sum()]:
        path, excerpt = excerpts[row]
        best.setdefault(path, FileHit(path, excerpt, float(scores[row])))
    return list(best.values())[:limit]
