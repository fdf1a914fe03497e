"""Health checks that find misplaced content in a soul and suggest fixes. They change and refuse nothing."""

from serving.health.checkup import examine
from serving.health.findings import Finding, count_findings
from serving.health.hints import list_file_hints, list_memory_hints, read_current_text

__all__ = [
    "Finding",
    "count_findings",
    "examine",
    "list_file_hints",
    "list_memory_hints",
    "read_current_text",
]
