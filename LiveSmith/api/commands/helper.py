"""The helper's section of Settings."""

from ...extensions.helper.upkeep import Upkeep
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command


@command("helper/status")
async def status(shop: Workshop, _: Json) -> Json:
    return await shop.part(Upkeep).status()


@command("helper/setup")
def set_up(shop: Workshop, _: Json) -> None:
    shop.part(Upkeep).set_up()


@command("helper/cancel")
def cancel(shop: Workshop, _: Json) -> None:
    shop.part(Upkeep).cancel()
