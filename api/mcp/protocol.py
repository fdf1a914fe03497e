"""The adapter for the MCP SDK's HTTP server. The SDK is slow to import, so import this module lazily."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from api.mcp.prompts import Prompt
from identity.errors import Refusal

Json = dict[str, Any]


def build_server(
    version: str,
    instructions: str,
    prompts: list[Prompt],
    list_tools: Callable[[], Awaitable[list[Json]]],
    call_tool: Callable[[str, Json], Awaitable[Json]],
) -> Server[Any]:
    """Build an SDK server. `list_tools` and `call_tool` return MCP's own JSON."""

    async def on_list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult.model_validate({"tools": await list_tools()})
        except Refusal as refusal:
            raise MCPError(types.INTERNAL_ERROR, refusal.message) from refusal

    async def on_call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return types.CallToolResult.model_validate(await call_tool(params.name, params.arguments or {}))

    async def on_list_prompts(context: ServerRequestContext[Any], params: object) -> types.ListPromptsResult:
        listed = [
            types.Prompt(name=each.name, title=each.title, description=each.description) for each in prompts
        ]
        return types.ListPromptsResult(prompts=listed)

    async def on_get_prompt(
        context: ServerRequestContext[Any], params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        for prompt in prompts:
            if prompt.name == params.name:
                message = types.PromptMessage(role="user", content=types.TextContent(text=prompt.text))
                return types.GetPromptResult(description=prompt.description, messages=[message])
        names = ", ".join(prompt.name for prompt in prompts)
        raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. There are: {names}.")

    return Server(
        "soulkeep",
        version=version,
        instructions=instructions,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
        on_list_prompts=on_list_prompts,
        on_get_prompt=on_get_prompt,
    )


async def handle_http(
    served: Server[Any], max_bytes: int, scope: Scope, receive: Receive, send: Send
) -> None:
    """Handle one request.

    The server is stateless, so each gets its own manager and needs no lifespan event.
    """
    manager = StreamableHTTPSessionManager(
        served, json_response=True, stateless=True, max_request_body_size=max_bytes
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
