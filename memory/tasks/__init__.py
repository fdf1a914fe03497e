from memory.tasks import curation, index, sessions

__all__ = ["curation", "index", "sessions"]
