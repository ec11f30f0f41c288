"""Sends each request to what answers it."""

from ..agent.toolbox import USER_ERRORS
from ..edits.change import settled
from ..host import long_json
from ..models.messages import Json
from ..net.server import Request, Response, Stream
from ..workshop import Workshop
from .command import COMMANDS, RAW_COMMANDS, BadRequest
from .commands import apps  # Importing any of them fills the registers with all.
from .door import McpDoor
from .feed import Feed
from .gate import Gate


async def handle(shop: Workshop, request: Request) -> Response | Stream:
    if request.path.removesuffix("/") == "/mcp":
        return await shop.part(McpDoor).handle(request)
    if request.method == "GET" and request.path.startswith(apps.PAGES):
        return apps.page(shop, request)
    if request.method in ("GET", "HEAD"):
        return shop.part(Feed).subscribe() if request.path == "/api/events" else shop.part(Gate).file(request.path)
    name = request.path.removeprefix("/api/")
    if request.method != "POST" or name == request.path or not (name in COMMANDS or name in RAW_COMMANDS):
        return Response.error(404, "There is no such command.")
    try:
        begun = COMMANDS[name](shop, await _body(request)) if name in COMMANDS else RAW_COMMANDS[name](shop, request)
        result = await settled(begun)
    except BadRequest as error:
        return Response.error(400, str(error))
    except USER_ERRORS as error:
        return Response.error(409, str(error))
    return result if isinstance(result, Response) else Response(body=await long_json.dump(result or {}))


async def _body(request: Request) -> Json:
    try:
        body = await long_json.load(request.body or b"{}")
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise BadRequest("The body should be a JSON object.")
    return body
