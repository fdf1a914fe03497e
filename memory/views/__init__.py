"""The pages of memories and sessions."""
