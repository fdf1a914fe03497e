"""Hybrid search over a soul's memories, and over its self-files."""

from memory.search.first import FileHit, Status, search, search_self, similar, status
from memory.search.results import Filters, Hit, Results

__all__ = ["FileHit", "Filters", "Hit", "Results", "Status", "search", "search_self", "similar", "status"]
