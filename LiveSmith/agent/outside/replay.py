"""What an MCP App is given of its server's answers, and the copy of a call that lets it be opened later."""

import json
from typing import TYPE_CHECKING

from ...extensions.mcp.apps import resource_of
from ...extensions.mcp.servers import McpError
from ...host import long_json
from ...models.messages import Json
from ...store.disk import StoreError
from .calling import Invocation, Proceed, around_call

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link

_ENCODER = json.JSONEncoder(allow_nan=False)


async def for_app(link: "Link", message: Json) -> bytes:
    """As JSON, without the connection's credentials."""
    try:
        return await long_json.dump(message, _ENCODER, link.scrub)
    except (RecursionError, ValueError):
        raise McpError(f"{link.server.name} gave an answer that is not plain JSON.") from None


@around_call
async def _keep(invocation: Invocation, proceed: Proceed) -> Json:
    arguments, caller, link = dict(invocation.arguments), invocation.caller, invocation.link
    result = await proceed()
    if caller.item and resource_of(invocation.tool):
        try:
            copy = await for_app(link, {"format": 1, "arguments": arguments, "result": result})
            kept = await caller.shop.files.keep(caller.conversation.id, copy, ".json")
        except (McpError, StoreError) as error:
            # The tool has run, so its result must not be lost to this.
            caller.shop.log.info(f"A result was not kept for its interface: {error}")
        else:
            invocation.shown["app"] = {"server": link.server.id, "tool": invocation.tool.name, "call": vars(kept)}
    return result
