"""A shop's tools on a server made with the official MCP SDK."""

import asyncio
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Annotated

from pydantic import Field
from starlette.datastructures import Headers
from starlette.responses import Response

from tests.support.asgi_server import serving


@contextmanager
def mcp_shop(**options):
    """Gives the `url`, the `requests` that came and the `orders` that were tracked.

    A test may set `refuse` to a function from a request's headers to the status that it gets instead.
    """
    # Not above, where every worker would spend a second on it while collecting.
    from mcp.server.mcpserver import Context, Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.shared.message import ServerMessageMetadata
    from mcp.types import EmptyResult, PingRequest

    shop, seen = MCPServer("shop", log_level="CRITICAL"), SimpleNamespace(requests=[], orders=[], refuse=None)

    @shop.tool(name="orders.track")
    async def track(order: str, context: Context) -> dict:
        seen.orders.append(order)
        await context.report_progress(1, 2)
        return {"order": order, "status": "shipped"}

    @shop.tool()
    def stock(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
        return f"3 left in {region}"

    @shop.tool()
    def refund(context: Context) -> str:
        raise ToolError(f"Too late for {context.request_context.request.headers.get('authorization')}")

    @shop.tool()
    def label() -> list:
        return ["Print this.", Image(data=b"\x89PNG", format="png")]

    @shop.tool()
    async def careful(context: Context) -> str:
        related = ServerMessageMetadata(related_request_id=context.request_context.request_id)
        await context.session.send_request(PingRequest(), EmptyResult, metadata=related)
        return "You are there."

    @shop.tool()
    async def hang() -> str:
        await asyncio.sleep(60)
        return "Late."

    app = shop.streamable_http_app(**options)

    async def watched(scope, receive, send):
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            seen.requests.append((scope["method"], headers))
            if seen.refuse and (status := seen.refuse(headers)):
                return await Response(status_code=status)(scope, receive, send)
        return await app(scope, receive, send)

    with serving(watched) as url:
        seen.url = f"{url}/mcp"
        yield seen
