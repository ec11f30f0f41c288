"""Files travel to and from the window in pieces, so that none is ever whole in Live's memory."""

from ...models.messages import Json
from ...net.server import Request, Response
from ...store.files import PIECE
from ...workshop import Workshop, at_start
from ..command import BadRequest, command, need, raw_command


@raw_command("file/put")
async def put(shop: Workshop, request: Request) -> None:
    """The query is the upload's id, a comma, and the piece's offset."""
    upload_id, _, start = request.query.partition(",")
    if not (start.isdecimal() and len(start) < 12):
        raise BadRequest("The query should be an id and an offset.")
    await shop.files.receive(upload_id, int(start), request.body)


@command("file/get")
async def get(shop: Workshop, body: Json) -> Response:
    piece = await shop.files.read(need(body, "path", str), max(0, need(body, "start", int, 0)), PIECE)
    return Response(body=piece, content_type="application/octet-stream")


@at_start
async def sweep(shop: Workshop) -> None:
    await shop.files.sweep()
