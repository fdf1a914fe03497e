from serving.mcp.tools.base import Tool

TOOLS: tuple[Tool, ...] = ()
