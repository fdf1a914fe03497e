"""Compose a soul's first files from a derivation."""

from presets.prose.checks import find_problems
from presets.prose.draft import build_sample_exchange, compose, list_boundaries

__all__ = ["build_sample_exchange", "compose", "find_problems", "list_boundaries"]
