"""Accounts, souls, self-files, goals, observations and proposals."""
