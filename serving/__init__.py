"""What an agent is given: the bootstrap, turns, background work, health checks and self-knowledge."""
