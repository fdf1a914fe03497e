"""Hybrid search over a soul's memories, and keyword search over its self-files."""

from memory.search.embedding import Status, status
from memory.search.likeness import similar
from memory.search.memories import search
from memory.search.results import Filters, Hit, Results
from memory.search.self_files import FileHit, search_self

__all__ = ["FileHit", "Filters", "Hit", "Results", "Status", "search", "search_self", "similar", "status"]
