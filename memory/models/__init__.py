from memory.models import relationship  # noqa: F401
from memory.models.curation import Alias, Entity, Finding, Link, Mention, Merge, Survey
from memory.models.index import Embedding, EmbeddingCursor
from memory.models.memories import ActivityDay, Correction, Memory, Store
from memory.models.sessions import Message, Reminder, Session

__all__ = [
    "ActivityDay",
    "Alias",
    "Correction",
    "Embedding",
    "EmbeddingCursor",
    "Entity",
    "Finding",
    "Link",
    "Memory",
    "Mention",
    "Merge",
    "Message",
    "Reminder",
    "Session",
    "Store",
    "Survey",
]
