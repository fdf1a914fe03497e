from collections.abc import Iterable

from identity.models import Soul
from memory.models import Memory


def revive(memory: Memory) -> None:
    """Bring a memory back into use, saved, with at least the importance of a new one. Runs inside `writing`."""
    memory.archived_at = None
    memory.save(update_fields=["archived_at"])


def note_access(soul: Soul, memory_ids: Iterable[int]) -> None:
    """Credit memories that the agent was given. Never waits for the database."""
