"""Celery tasks. Importing the modules here registers their tasks."""

from memory.tasks import curation, index, relationship, sessions

__all__ = ["curation", "index", "relationship", "sessions"]
