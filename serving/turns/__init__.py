"""Turns: the right memories for each message, one message at a time."""

from serving.turns.lock import Busy, release, renew
from serving.turns.prepass import Preview, preview
from serving.turns.running import credited, finish, start, surfaced, waiting_session
from serving.turns.writing import context, write

__all__ = [
    "Busy",
    "Preview",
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
