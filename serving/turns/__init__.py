"""Turns: choose the memories for each message, and let a soul answer one message at a time."""

from serving.turns.context_text import context, write
from serving.turns.lifecycle import credited, finish, start, surfaced, waiting_session
from serving.turns.lock import Busy, release, renew
from serving.turns.prepass import PrepassResult, preview

__all__ = [
    "Busy",
    "PrepassResult",
    "context",
    "credited",
    "finish",
    "preview",
    "release",
    "renew",
    "start",
    "surfaced",
    "waiting_session",
    "write",
]
