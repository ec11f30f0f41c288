"""Running a tool with no model."""

from ...agent.desk import Desk
from ...agent.toolbox import Caller
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need, shown
from ..directory import directory
from ..door import McpDoor


@command("tools")
def forms(shop: Workshop, body: Json) -> Json:
    return directory(shown(shop, body))


@command("call")
async def call(shop: Workshop, body: Json) -> Json:
    desk, name, given = shop.part(Desk), need(body, "tool", str), need(body, "arguments", dict, {})
    caller = Caller(shown(shop, body), desk.editor, need(body, "approve", bool, False), by_user=True)
    answer = await desk.call(caller, name, given, await shop.part(McpDoor).runner_for(name))
    return {"text": answer.text, "is_error": answer.is_error, **answer.shown}
