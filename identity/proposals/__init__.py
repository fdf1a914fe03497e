"""Requests to change a protected file, and their review."""
