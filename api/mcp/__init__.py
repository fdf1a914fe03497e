"""The MCP server. `tools` does not import the MCP SDK, and `protocol` does not use Django."""
