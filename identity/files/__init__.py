"""A soul's Markdown files and their revisions."""
