"""Functions on plain text. Nothing here imports Django."""
