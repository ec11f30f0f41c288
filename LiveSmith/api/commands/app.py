"""The window itself, its preferences, and Doctor."""

from ...edits.editor import editor_of
from ...models.messages import Json
from ...net.server import Response
from ...workshop import Workshop
from ..command import BadRequest, command, need, state
from ..examination import Examiner, probe
from ..feed import Feed
from ..gate import Gate
from ..opener import Opener

PREFERENCES = ("open_at_start", "theme", "language", "follow_up", "shortcuts", "meter", "mcp")


@command("ticket")
def redeem(shop: Workshop, body: Json) -> Response:
    token = shop.part(Gate).redeem(need(body, "ticket", str))
    return Response.json({"token": token}) if token else Response.error(401, "That link has been used or is too old.")


@command("state")
def whole_state(shop: Workshop, _: Json) -> Response:
    return Response(body=shop.part(Feed).state(most=None).encode())


@command("window/open")
async def open_window(shop: Workshop, _: Json) -> None:
    await shop.part(Opener).open()


@state("settings")
def preferences(shop: Workshop) -> Json:
    return {name: getattr(shop.settings.current, name) for name in PREFERENCES}


@command("settings")
async def configure(shop: Workshop, body: Json) -> None:
    try:
        await shop.settings.change(**{name: body[name] for name in PREFERENCES if name in body})
    except ValueError as error:
        raise BadRequest(f"Not saved: {error}.") from None
    shop.changed()


@command("doctor")
async def doctor(shop: Workshop, _: Json) -> Json:
    return await shop.part(Examiner).examine(shop.part(Feed).live_version)


@command("probes")
async def probes(shop: Workshop, _: Json) -> Json:
    return await probe(shop.part(editor_of), shop.part(Feed).live_version)
