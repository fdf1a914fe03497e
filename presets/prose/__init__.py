"""From a derivation to a soul's first files."""

from presets.prose.checks import problems
from presets.prose.draft import Draft, compose, sample_exchange
from presets.prose.goals import DraftGoal

__all__ = ["Draft", "DraftGoal", "compose", "problems", "sample_exchange"]
