"""The apps that use our MCP server."""

from functools import partial

from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need
from ..door import McpDoor


async def _pass_on(name: str, key: str, shop: Workshop, body: Json) -> Json | None:
    text = need(body, key, str) if key else ""
    return await shop.part(McpDoor).command(name, text, need(body, "classic", bool, False))


for _name, _key in {"list": "", "add": "name", "setup": "id", "open": "id", "revoke": "id"}.items():
    command(f"mcp/{_name}")(partial(_pass_on, _name, _key))
