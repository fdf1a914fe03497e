"""Turns: the right memories for each message, one message at a time."""

from serving.turns.lock import Busy, release, renew
from serving.turns.prepass import Preview, preview
from serving.turns.running import finish, start, surfaced
from serving.turns.writing import context

__all__ = ["Busy", "Preview", "context", "finish", "preview", "release", "renew", "start", "surfaced"]
