"""`shop.part(Hub)`: the MCP connections, and a link for each that is enabled. No other is ever contacted."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ...host.tasks import Lock
from ...store.accounts import Accounts
from ...workshop import Workshop
from .roster import Roster
from .rpc import Json
from .servers import OFFER_SOURCES, McpError, Server, account_of, describe, memory_of

if TYPE_CHECKING:
    from .link import Link

T = TypeVar("T")


class Hub:
    def __init__(self, shop: Workshop) -> None:
        self.roster = Roster(shop.document("mcp-servers.json"))
        self.links: dict[str, Link] = {}
        self._shop = shop
        self._loaded, self._refreshing = False, Lock()
        shop.secret_sources.append(lambda: [each for server in self.roster.all.values() for each in server.secrets])
        shop.closers.append(self._close)

    async def load(self) -> None:
        """Read what is saved, once. It contacts nothing."""
        if not self._loaded:
            await self.refresh()

    async def refresh(self) -> None:
        """Ask for the packaged servers again, and close the links whose connections have changed."""
        async with self._refreshing:
            try:
                self.roster.offers = {each.id: each for source in OFFER_SOURCES for each in await source(self._shop)}
                await self.roster.load()
                await self._follow()
                self._loaded = True
            finally:
                self._changed()

    def link(self, server_id: str) -> "Link":
        if server_id not in self.links:
            raise McpError(f"{self.roster.get(server_id).name} is switched off.")
        return self.links[server_id]

    async def save(self, given: Json) -> Server:
        await self.load()
        return await self._then_refresh(self.roster.save(given))

    async def enable(self, server_id: str, reviewed: str | None) -> None:
        await self.load()
        await self._then_refresh(self.roster.enable(server_id, reviewed))

    async def delete(self, server_id: str) -> None:
        await self.load()
        await self._then_refresh(self.roster.delete(server_id))
        await self._forget(server_id)

    async def sign_out(self, server_id: str) -> None:
        self.link(server_id)
        self.links.pop(server_id).close()
        await self._then_refresh(self._forget(server_id))

    def directory(self) -> Json:
        return {
            "servers": [server.summary | self.status(server.id) for server in self.roster.all.values()],
            "offers": [describe(offer) for offer in self.roster.offers.values()],
        }

    def status(self, server_id: str) -> Json:
        if (link := self.links.get(server_id)) is None:
            return {"state": "off"}
        return {
            "state": link.state,
            "error": link.error,
            "count": len(link.tools),
            "hidden": link.hidden,
            "signed_in": link.authorization.signed_in,
            "registered": link.authorization.account is not None,
            "page": link.page,
        }

    async def _then_refresh(self, change: Awaitable[T]) -> T:
        try:
            return await change
        finally:
            await self.refresh()

    async def _follow(self) -> None:
        servers, accounts = self.roster.all, self._shop.part(Accounts)
        for key, link in list(self.links.items()):
            if key in servers and replace(link.server, grants=servers[key].grants) == servers[key]:
                link.server = servers[key]
            else:
                self.links.pop(key).close()
                if key not in servers:
                    await self._forget(key)
        if servers:
            await accounts.load()
        for server in list(servers.values()):
            if (account := accounts.get(server.account)) and account.notes.get("binding") != server.account_binding:
                await accounts.put(server.account, None)
            if server.enabled and server.id not in self.links:
                new = (await self._shop.load(".link", __package__)).Link(self._shop, server, self._changed)
                await new.recall()
                self.links[server.id] = new
                if self._loaded:
                    new.load()

    async def _forget(self, server_id: str) -> None:
        """Its account, and the tools that it listed."""
        await self._shop.part(Accounts).put(account_of(server_id), None)
        if server_id.isalnum():
            with suppress(OSError):
                await self._shop.workers.run((self._shop.disk.folder / memory_of(server_id)).unlink, "disk")

    def _changed(self) -> None:
        self._shop.tell("servers")

    def _close(self) -> None:
        for link in self.links.values():
            link.close()
