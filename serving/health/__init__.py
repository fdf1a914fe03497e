"""Health checks that find misplaced content in a soul and suggest fixes. They change and refuse nothing."""

from serving.health.checkup import examine
from serving.health.findings import Finding, total
from serving.health.hints import hints_for_file, hints_for_memories, text_before

__all__ = ["Finding", "examine", "hints_for_file", "hints_for_memories", "text_before", "total"]
