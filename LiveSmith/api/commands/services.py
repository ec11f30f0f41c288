"""Connections to outside services."""

from ...extensions.services import Services
from ...models.messages import Json
from ...workshop import Workshop
from ..command import command, need


@command("service/list")
def listing(shop: Workshop, _: Json) -> Json:
    return shop.part(Services).connections.directory()


@command("service/save")
async def save(shop: Workshop, body: Json) -> None:
    await shop.part(Services).connections.save(body)


@command("service/delete")
async def delete(shop: Workshop, body: Json) -> None:
    await shop.part(Services).connections.delete(need(body, "id", str))
