"""The user's connections to MCP servers."""

from ...agent.outside.attending import Questions
from ...extensions.mcp.hub import Hub
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need


async def _hub(shop: Workshop) -> Hub:
    await shop.part(Hub).load()
    return shop.part(Hub)


@command("server/list")
async def listing(shop: Workshop, _: Json) -> Json:
    return (await _hub(shop)).directory()


@command("server/save")
async def save(shop: Workshop, body: Json) -> Json:
    return (await shop.part(Hub).save(body)).summary


@command("server/enable")
async def enable(shop: Workshop, body: Json) -> None:
    await shop.part(Hub).enable(need(body, "id", str), need(body, "binding", str))


@command("server/disable")
async def disable(shop: Workshop, body: Json) -> None:
    await shop.part(Hub).enable(need(body, "id", str), None)


@command("server/delete")
async def delete(shop: Workshop, body: Json) -> None:
    await shop.part(Hub).delete(need(body, "id", str))


@command("server/load")
async def load(shop: Workshop, body: Json) -> None:
    """In the background, for one connection or for all that are enabled."""
    hub = await _hub(shop)
    for link in [hub.link(need(body, "id", str))] if "id" in body else hub.links.values():
        link.load(need(body, "again", bool, False))


@command("server/log")
async def log(shop: Workshop, body: Json) -> Json:
    return {"log": (await _hub(shop)).link(need(body, "id", str)).log}


@command("server/sign_in")
async def sign_in(shop: Workshop, body: Json) -> None:
    (await _hub(shop)).link(need(body, "id", str)).sign_in()


@command("server/cancel_sign_in")
async def cancel_sign_in(shop: Workshop, body: Json) -> None:
    (await _hub(shop)).link(need(body, "id", str)).cancel_sign_in()


@command("server/sign_out")
async def sign_out(shop: Workshop, body: Json) -> None:
    await (await _hub(shop)).sign_out(need(body, "id", str))


@command("server/answer")
def answer(shop: Workshop, body: Json) -> None:
    """With no values, the user declines."""
    values = need(body, "values", dict) if "values" in body else None
    shop.part(Questions).answer(need(body, "question", str), values)
