"""The clients that the user has let in. A token stands for one, and leads to its conversation."""

import hmac
from dataclasses import asdict, dataclass, field
from itertools import count

from ...agent.conversation import Conversation, new_id
from ...agent.desk import Desk
from ...edits.plan import State
from ...liveset.names import tidy
from ...store.conversations import Heading
from ...store.settings import SettingsFile, new_secret
from ...workshop import Refusal

MOST_CLIENTS = 20
LONGEST_NAME = 40
KEPT_ITEMS = 100
"""A client's conversation never ends, so its oldest items make way."""


@dataclass(frozen=True)
class Client:
    id: str
    """Also its conversation's."""
    name: str
    token: str = field(repr=False)


def untold_reverts(conversation: Conversation) -> list[str]:
    """Each is given once."""
    items = conversation.record.items.values()
    untold = [item for item in items if item.get("state") == State.REVERTED and not item.get("client_told")]
    for item in untold:
        conversation.update(item["id"], client_told=True)
    return [f'The user has reverted your plan "{item["title"]}". Do not redo it unless asked.' for item in untold]


class Clients:
    def __init__(self, settings: SettingsFile, desk: Desk) -> None:
        self._settings, self._desk = settings, desk

    @property
    def all(self) -> list[Client]:
        return [Client(**stored) for stored in self._settings.current.mcp_clients]

    def bearing(self, authorization: str) -> Client | None:
        scheme, _, token = authorization.partition(" ")
        given = token.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        return next((client for client in self.all if hmac.compare_digest(given, client.token.encode())), None)

    def with_id(self, client_id: str) -> Client:
        if client := next((client for client in self.all if client.id == client_id), None):
            return client
        raise Refusal("There is no such client. It may have been revoked.")

    async def add(self, name: str) -> Client:
        name, taken = tidy(name), {client.name for client in self.all}
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise Refusal(f"Give the client a name of up to {LONGEST_NAME} characters.")
        if len(taken) >= MOST_CLIENTS:
            raise Refusal(f"There can be {MOST_CLIENTS} clients. Revoke one first.")
        free = next(each for number in count(1) if (each := name if number == 1 else f"{name} {number}") not in taken)
        client = Client(new_id(), free, new_secret())
        await self._settings.revise("mcp_clients", lambda now: [*now, asdict(client)])
        return client

    async def revoke(self, client_id: str) -> None:
        revoked = self.with_id(client_id)
        await self._settings.revise("mcp_clients", lambda now: [each for each in now if each["id"] != revoked.id])

    async def conversation(self, client: Client) -> Conversation:
        conversation = await self._desk.fetch(client.id, Heading(client.id, client.name, client=client.name))
        record = conversation.record
        for item in list(record.items.values())[:-KEPT_ITEMS]:
            if item["id"] not in conversation.plans and item.get("state") != "running":
                record.drop_item(item["id"])
        return conversation
