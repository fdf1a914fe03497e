"""The site and the command."""

__version__ = "0.2.0"
