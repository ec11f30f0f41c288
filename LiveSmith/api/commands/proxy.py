"""The proxy setting."""

from ...models.messages import Json
from ...net.proxy import Proxy
from ...workshop import Workshop
from ..command import BadRequest, command, need, state


@state("proxy")
def current(shop: Workshop) -> Json:
    return {"mode": shop.settings.current.proxy, "url": shop.settings.current.proxy_url}


@command("proxy")
async def save(shop: Workshop, body: Json) -> None:
    mode = need(body, "mode", str)
    try:
        url = str(Proxy.parse(need(body, "url", str))) if mode == "manual" else shop.settings.current.proxy_url
        await shop.settings.change(proxy=mode, proxy_url=url)
    except ValueError as error:
        raise BadRequest(str(error)) from None
    shop.changed()
