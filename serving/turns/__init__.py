"""Turns: choose the memories for each message, and let a soul answer one message at a time."""

from serving.turns.context_text import build_context, format_context
from serving.turns.lifecycle import find_waiting_session, finish, list_cited_ids, list_surfaced, start
from serving.turns.lock import Busy, release, renew
from serving.turns.prepass import PrepassResult, preview

__all__ = [
    "Busy",
    "PrepassResult",
    "build_context",
    "find_waiting_session",
    "finish",
    "format_context",
    "list_cited_ids",
    "list_surfaced",
    "preview",
    "release",
    "renew",
    "start",
]
