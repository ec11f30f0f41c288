"""What an MCP App is given of its server's answers, and the copy of a call that lets it be opened later."""

import io
import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ...extensions.mcp.apps import resource_of
from ...extensions.mcp.servers import McpError
from ...host.tasks import breathe
from ...models.messages import Json
from ...store.disk import StoreError
from .calling import Invocation, Proceed, around_call

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link

_ENCODER = json.JSONEncoder(allow_nan=False)
_SLICE = 64 * 1024
_STINT = 1024
"""Bytes written between pauses."""


async def for_app(link: "Link", message: Json) -> bytes:
    """As JSON, without the connection's credentials."""

    text, pause = io.BytesIO(), _STINT
    try:
        for piece in _pieces(message, link.scrub):
            text.write(piece.encode())
            if text.tell() > pause:
                pause = text.tell() + _STINT
                await breathe()
    except (RecursionError, ValueError):
        raise McpError(f"{link.server.name} gave an answer that is not plain JSON.") from None
    return text.getvalue()


def _pieces(value: Any, scrub: Callable[[str], str]) -> Iterator[str]:
    """json's own encoder cannot pause inside a long string, such as a rendered sound."""
    if isinstance(value, str):
        value = scrub(value)
        yield '"'
        for start in range(0, len(value), _SLICE):
            yield _ENCODER.encode(value[start : start + _SLICE])[1:-1]
        yield '"'
    elif isinstance(value, dict | list) and value:
        is_object = isinstance(value, dict)
        for index, each in enumerate(value):
            yield "," if index else "{" if is_object else "["
            yield from _pieces(each, scrub)
            if is_object:
                yield ":"
                yield from _pieces(value[each], scrub)
        yield "}" if is_object else "]"
    else:
        yield _ENCODER.encode(value)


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
