"""Long-term memories, their search and curation, sessions and reminders."""
