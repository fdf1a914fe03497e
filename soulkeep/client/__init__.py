"""The client, which runs on the agent's machine: connections, hooks, sync and the MCP bridge. No Django."""
