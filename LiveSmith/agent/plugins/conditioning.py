"""Local tools that declare MIDI conditioning, as generators for a continuation."""

import hashlib
import json
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from ...extensions.mcp.hub import Hub
from ...extensions.mcp.servers import GRANTS, McpError
from ...extensions.mcp.tools import Tool
from ...host.crunch import crunch
from ...host.tasks import breathe
from ...models.messages import Json
from ...music.continuation import Order
from ...music.notes import quote
from ...music.smf import LARGEST_FILE
from ...store.disk import StoreError
from ..continuation.generators import Generator, generator_source
from ..conversation import Conversation
from .declaration import Declaration, declaration
from .stage import Stage

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link


@generator_source
async def _local_tools(conversation: Conversation) -> list[Generator]:
    """From the tools as last listed, so that looking starts no program."""
    hub, found = conversation.shop.part(Hub), []
    with suppress(StoreError):  # It was reported at the start, and must not take the model away.
        await hub.load()
    for link in [link for link in hub.links.values() if link.server.grants == GRANTS]:
        for tool in link.tools.values():
            with suppress(McpError):
                if (declared := declaration(tool)) and declared.order:
                    found.append(_generator(link, tool, declared))
            await breathe()
    return found


def _generator(link: "Link", tool: Tool, declared: Declaration) -> Generator:
    server, form = link.server, declared.without_ours(tool.schema)
    settings = {name: link.scrub(value) for name, value in server.sent.items()}
    digest = hashlib.sha256(json.dumps([server.binding, settings, tool.listed], sort_keys=True).encode()).hexdigest()
    generate = partial(_generate, link, tool, declared)
    name = f"{server.name}: {tool.title}"
    return Generator(f"{server.id}/{tool.name}", name, digest, generate, form if form["properties"] else None)


async def _generate(link: "Link", tool: Tool, declared: Declaration, conversation: Conversation, order: Order) -> bytes:
    [source], [output] = declared.inputs, declared.outputs
    conditioning = await crunch(order.conditioning)
    with await Stage.open(conversation.shop) as stage:
        given, place = await stage.give(conditioning, ".mid"), stage.place("output", ".mid")
        ours = {source: str(given), output: str(place), declared.order: _terms(order)}
        result = await link.call(tool, order.arguments | ours)
        if result.get("isError") is True:
            raise McpError(f"{link.server.name} could not write the section: {_said(link, result)}")
        if not (path := await stage.take(place, LARGEST_FILE)):
            raise McpError(f"The tool did not write its output {quote(output)}, so nothing was saved.")
        return await conversation.shop.files.read_at(path)


def _terms(order: Order) -> Json:
    return {
        "section": order.number,
        "beats": order.beats,
        "source_beats": order.context.beats,
        "previous_beats": order.previous.beats if order.previous else 0,
        "tempo": order.context.tempo,
        "meter": list(order.context.meter),
        "direction": order.direction,
    }


def _said(link: "Link", result: Json) -> str:
    match result.get("content"):
        case [{"text": str(text)}, *_]:
            return link.scrub(text)[:1000]
    return "It gave no reason."
