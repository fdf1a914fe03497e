"""The tools that an agent runs in. Nothing here imports Django, since hooks load it at every start."""

from importlib import import_module

from transfer.platforms.base import Platform

SLUGS = ("claude-code", "openclaw", "codex", "cursor", "hermes", "opencode", "gemini-cli", "convention")


def get(slug: str) -> Platform:
    platform: Platform = import_module(f"{__name__}.{slug.replace('-', '_')}").PLATFORM
    return platform
