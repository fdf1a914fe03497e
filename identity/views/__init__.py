"""The web views for accounts, souls, files, goals, proposals and drift."""
