"""Asks the user before a model spends money or uploads audio. No approval mode answers for them."""

from ...extensions.connections import Connection
from ...extensions.services import Services
from ...host.tasks import Future
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..toolbox import Caller


class Consents:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._open: dict[str, tuple[Connection, Future[bool]]] = {}

    async def ask(self, caller: Caller, connection: Connection, question: Json) -> bool:
        answer: Future[bool] = Future()
        self._open[caller.item] = connection, answer
        caller.report(consent={"service": connection.name, **question})
        self._shop.announce(f"Live Smith is waiting for your approval to use {connection.name}.")
        try:
            return await answer
        finally:
            del self._open[caller.item]
            caller.report(consent=None)

    async def answer(self, item: str, agreed: bool, always: bool) -> None:
        if item not in self._open:
            raise Refusal("That request is no longer waiting for approval.")
        connection, answer = self._open[item]
        if agreed and always:
            await self._shop.part(Services).connections.save({"id": connection.id, "allowed": True})
        answer.resolve(agreed)
