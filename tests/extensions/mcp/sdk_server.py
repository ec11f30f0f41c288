"""A server written with the official Python SDK: `sdk_server.py [PORT]`."""

import sys
from typing import Literal

from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel

server = MCPServer("SDK")


class Voicing(BaseModel):
    octave: int = 3


@server.tool()
async def echo(
    message: str, ctx: Context, feel: Literal["straight", "swung"] | None = None, voicing: Voicing | None = None
) -> str:
    """Says it back."""
    await ctx.report_progress(1, 2, "Halfway")
    return f"Echo: {message}"


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
