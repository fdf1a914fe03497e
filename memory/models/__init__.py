from memory.models.curation import Alias, Entity, Finding, Link, Mention, Merge, Survey
from memory.models.hiding import HiddenText, Hiding
from memory.models.history import HistoryImport
from memory.models.index import Embedding, EmbeddingCursor, IndexSegment
from memory.models.memories import ActivityDay, Correction, Memory, Store
from memory.models.relationship import Citation, Claim, Draft, Facet
from memory.models.sessions import Message, Reminder, Session

__all__ = [
    "ActivityDay",
    "Alias",
    "Citation",
    "Claim",
    "Correction",
    "Draft",
    "Embedding",
    "EmbeddingCursor",
    "Entity",
    "Facet",
    "Finding",
    "HiddenText",
    "Hiding",
    "HistoryImport",
    "IndexSegment",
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
