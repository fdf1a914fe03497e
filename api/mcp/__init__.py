"""MCP. `tools` knows nothing of the SDK, and `protocol` nothing of Django."""
