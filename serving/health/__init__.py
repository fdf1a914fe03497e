"""What is out of place in a soul, and how to put it right. Nothing here changes or refuses anything."""

from serving.health.checkup import examine
from serving.health.findings import Finding, total
from serving.health.hints import hints_for_file, hints_for_memories, text_before

__all__ = ["Finding", "examine", "hints_for_file", "hints_for_memories", "text_before", "total"]
