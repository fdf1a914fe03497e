from memory.tasks import curation, index, relationship, sessions

__all__ = ["curation", "index", "relationship", "sessions"]
