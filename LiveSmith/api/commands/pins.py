"""What "this" means: the selection, or the object that the conversation is pinned to."""

from ...agent.briefing.pins import Pins, choices
from ...agent.desk import Desk
from ...liveset.nodes import read_set
from ...liveset.selection import glance
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need, shown, state


@state("context")
def context(shop: Workshop) -> object:
    desk = shop.part(Desk)
    if not desk.editor.ready:
        return None
    song, pin = read_set(desk.editor.song), shop.part(Pins).of(desk.current)
    return glance(song) | {"pin": pin and pin.shown(song), "choices": choices(song)}


@command("pin")
async def pin(shop: Workshop, body: Json) -> None:
    song = read_set(shop.part(Desk).editor.song)
    await shop.part(Pins).pin(shown(shop, body), song, need(body, "kind", str))
    shop.changed()


@command("unpin")
async def unpin(shop: Workshop, body: Json) -> None:
    await shop.part(Pins).unpin(shown(shop, body))
    shop.changed()
