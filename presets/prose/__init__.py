"""Compose a soul's first files from a derivation."""

from presets.prose.checks import problems
from presets.prose.draft import compose, list_boundaries, sample_exchange

__all__ = ["compose", "list_boundaries", "problems", "sample_exchange"]
