"""Additions to the SQLite and PostgreSQL backends."""
