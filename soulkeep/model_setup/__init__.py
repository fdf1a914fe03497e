"""The page on which an admin sets up language models."""
