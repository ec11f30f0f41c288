"""Asks the user before a model spends money or uploads audio. No approval mode answers for them."""

from ...extensions.connections import Connection
from ...extensions.services import Services
from ...models.messages import Json
from ...workshop import Refusal
from ..conversation import Conversation
from ..permits import Permit, Permits
from ..toolbox import Caller


async def ask(caller: Caller, connection: Connection, title: str, question: Json) -> bool:
    wanted = caller.conversation.part(Permits).wanted
    permit = wanted[caller.item] = Permit(title, connection.id)
    caller.report(consent={"service": connection.name, **question})
    caller.shop.announce(f"Live Smith is waiting for your approval to use {connection.name}.")
    try:
        return await permit.answer
    finally:
        del wanted[caller.item]
        caller.report(consent=None)


async def answer(conversation: Conversation, item: str, agreed: bool, always: bool) -> None:
    if (permit := conversation.part(Permits).wanted.get(item)) is None:
        raise Refusal("That request is no longer waiting for approval.")
    if agreed and always:
        await conversation.shop.part(Services).connections.save({"id": permit.subject, "allowed": True})
    permit.answer.resolve(agreed)
