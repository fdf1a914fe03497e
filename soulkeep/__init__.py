"""The Django project and the `soulkeep` command."""

__version__ = "0.3.0"

PACKAGES = (
    "soulkeep",
    "chat",
    "api",
    "transfer",
    "serving",
    "presets",
    "memory",
    "identity",
    "inference",
    "textlib",
)
"""Each package imports only from those after it. pyproject.toml and .dockerignore list them too."""
