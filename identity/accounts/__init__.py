"""User accounts and agent tokens."""
