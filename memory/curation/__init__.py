"""Find likely duplicate, conflicting and stale memories, for the owner, an agent or an LLM to judge."""
