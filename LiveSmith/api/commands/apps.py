"""MCP Apps: the window's commands for a view, and the page in its frame."""

from ...agent.outside.calling import shaped
from ...agent.outside.views import Views
from ...extensions.mcp.apps import resource_of
from ...extensions.mcp.hub import Hub
from ...extensions.mcp.rpc import Call, RpcError, decode_long
from ...models.messages import Json
from ...net.server import Request, Response
from ...workshop import Workshop
from ..command import BadRequest, command, need, raw_command, shown

PAGES = "/app/"
LARGEST_MESSAGE = 1024 * 1024


def page(shop: Workshop, request: Request) -> Response:
    """A frame cannot send the secret, so its address is random and works once."""
    view = shop.part(Views).all.get(request.path.removeprefix(PAGES))
    if not (view and view.page) or view.ending:
        return Response.error(404, "The interface was closed. Open it again.")
    html, view.page = view.page, b""
    headers = {
        "Content-Security-Policy": f"{view.reach.policy}; frame-ancestors http://{request.headers['host']}",
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
        "X-DNS-Prefetch-Control": "off",
    }
    return Response(200, html, "text/html; charset=utf-8", headers)


@command("app/list")
async def listing(shop: Workshop, body: Json) -> Json:
    """A Plugin's, as last discovered. It contacts nothing."""
    hub = shop.part(Hub)
    await hub.load()
    links = [hub.links[key] for key in hub.roster.packaged(f"{need(body, 'plugin', str)}/") if key in hub.links]
    apps = [
        {"server": link.server.id, "connection": link.server.name, "tool": tool.name, "title": tool.title}
        for link in links
        for tool in link.tools.values()
        if resource_of(tool) and shaped(link.server, tool)
    ]
    return {"apps": apps}


@command("app/open")
async def open_view(shop: Workshop, body: Json) -> Json:
    await shop.part(Hub).load()
    view = await shop.part(Views).open(shown(shop, body), need(body, "server", str), need(body, "tool", str))
    tool, server, reach = view.tool, view.link.server, view.reach
    described = {"name": tool.name, "title": tool.title, "description": tool.description, "inputSchema": tool.schema}
    hints = tool.listed.get("annotations")
    return {
        "id": view.id,
        "page": PAGES + view.id,
        "connection": server.name,
        "binding": server.binding,
        "tool": described,
        "read_only": isinstance(hints, dict) and hints.get("readOnlyHint") is True,
        "csp": reach.allowed,
        "refused": reach.refused,
        "clipboard": reach.clipboard,
        "largest": LARGEST_MESSAGE,
    }


@raw_command("app/send")
async def send(shop: Workshop, request: Request) -> None:
    """The query is the view's id, and the body its page's message. The answer comes by `app/answers`."""
    if len(request.body) > LARGEST_MESSAGE:
        raise BadRequest(f"An interface's message can have at most {LARGEST_MESSAGE >> 20} MB.")
    try:
        message = await decode_long(request.body)
    except RpcError as error:
        raise BadRequest(str(error)) from None
    if isinstance(message, Call):
        shop.part(Views).get(request.query).hear(message)


@raw_command("app/answers")
async def answers(shop: Workshop, request: Request) -> Response:
    return Response(body=await shop.part(Views).get(request.query).answers(request.client_left))


@command("app/run")
async def run(shop: Workshop, body: Json) -> Json:
    answer = await shop.part(Views).get(need(body, "id", str)).run(need(body, "arguments", dict, {}))
    return {"text": answer.text, **answer.shown}


@command("app/close")
def close(shop: Workshop, body: Json) -> None:
    if view := shop.part(Views).all.get(need(body, "id", str)):
        view.close()
