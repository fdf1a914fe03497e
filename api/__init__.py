"""What an agent calls: REST and MCP."""
