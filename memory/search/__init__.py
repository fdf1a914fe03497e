"""Hybrid search over a soul's memories, and keyword search over its self-files."""

from memory.search.embedding import EmbeddingStatus, get_status, list_refused
from memory.search.languages import suggest_model
from memory.search.memories import search
from memory.search.results import Filters, Hit, Results
from memory.search.self_files import FileHit, search_self
from memory.search.similar_facts import find_similar

__all__ = [
    "EmbeddingStatus",
    "FileHit",
    "Filters",
    "Hit",
    "Results",
    "find_similar",
    "get_status",
    "list_refused",
    "search",
    "search_self",
    "suggest_model",
]
