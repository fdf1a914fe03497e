"""Hybrid search over a soul's memories, and keyword search over its self-files."""

from memory.search.embedding import Status, list_refused, status
from memory.search.languages import suggest_model
from memory.search.memories import search
from memory.search.results import Filters, Hit, Results
from memory.search.self_files import FileHit, search_self
from memory.search.similar_facts import similar

__all__ = [
    "FileHit",
    "Filters",
    "Hit",
    "Results",
    "Status",
    "list_refused",
    "search",
    "search_self",
    "similar",
    "status",
    "suggest_model",
]
