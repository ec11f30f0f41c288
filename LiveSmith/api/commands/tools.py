"""Running a tool with no model."""

from contextlib import suppress

from ...agent.desk import Desk
from ...agent.library.choosing import offer_sounds, with_files
from ...agent.outside.shelf import Shelf
from ...agent.toolbox import Caller
from ...extensions.mcp.hub import Hub
from ...liveset.nodes import read_set
from ...models.messages import Json
from ...store.disk import StoreError
from ...workshop import Workshop
from ..command import command, need, shown
from ..directory import directory, outside_form
from ..door import McpDoor


@command("tools")
async def forms(shop: Workshop, body: Json) -> Json:
    conversation = shown(shop, body)
    listed = directory(conversation)
    await offer_sounds(conversation, read_set(shop.part(Desk).editor.song), listed["tools"])
    return listed


@command("tool/form")
async def form(shop: Workshop, body: Json) -> Json:
    name = need(body, "tool", str)
    return outside_form(shop, name) | {"schema": await with_files(shown(shop, body), shop.part(Shelf).tools[name].tool)}


@command("call")
async def call(shop: Workshop, body: Json) -> Json:
    desk, name, given = shop.part(Desk), need(body, "tool", str), need(body, "arguments", dict, {})
    with suppress(StoreError):  # It was reported at the start, and must not stop our own tools.
        await shop.part(Hub).load()
    caller = Caller(shown(shop, body), desk.editor, need(body, "approve", bool, False), by_user=True)
    answer = await desk.call(caller, name, given, await shop.part(McpDoor).runner_for(name))
    return {"text": answer.text, "is_error": answer.is_error, "item": answer.item, **answer.shown}
